// Why the runtime is doing what a thread has stopped in.
#pragma once

#include "analysis/schedule.h"
#include "command.h"

// The +load that the runtime is calling, or NULL.
const ol_load *ol_running_load(ol_model *model);

// The function's name, or its image and offset.
const char *ol_code_label(ol_model *model, ol_addr code);

// "called from setup (app, main.m:7), during +[Foo load]". The caller is the first frame outside
// libobjc, from `depth` on.
const char *ol_describe_cause(ol_model *model, const ol_thread *thread, size_t depth);
