// Finding the class or +load that the user named. `NAME@IMAGE` picks one of several of a name.
// These fail, saying what there is instead, unless exactly one fits.
#pragma once

#include "analysis/schedule.h"
#include "command.h"

// A name, or the address of a class or its metaclass.
const ol_class *ol_class_operand(ol_request *request, const char *operand);
// "Foo", "Foo(Bar)" or "+[Foo(Bar) load]".
const ol_load *ol_load_operand(ol_request *request, const char *operand);
