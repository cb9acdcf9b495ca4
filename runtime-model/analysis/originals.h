// What a method was when it was compiled. Swizzling overwrites the IMP in a list of pointers, and
// the linker merges categories into their class, so these come from the file and from symbols.
#pragma once

#include "analysis/definitions.h"

// 0 for a method added at run time, and where neither the file nor a symbol can be had.
ol_addr ol_original_imp(ol_model *model, const ol_definition *definition);

// The name of the category that it was written in, merged or not; NULL for the class's own.
const char *ol_category_of(ol_model *model, const ol_definition *definition);

// "-[Foo(Bar) baz]".
const char *ol_definition_name(ol_model *model, const ol_definition *definition);

static inline bool ol_is_swizzled(ol_model *model, const ol_definition *definition)
{
    ol_addr original = ol_original_imp(model, definition);
    return original && original != definition->imp;
}

// Whether no method of the list has been swizzled. It allocates nothing, and is false if in doubt.
bool ol_list_is_as_compiled(ol_model *model, const ol_method_list *list);
