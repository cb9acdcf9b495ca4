// A class's members in the order that a lookup meets them, each with where it came from. For a
// class that is not realized, that is the order that realization will give them.
#pragma once

#include "analysis/attachments.h"
#include "objc/methods.h"

// One list of methods, properties or protocols.
typedef struct {
    ol_addr address;
    const ol_category *category; // NULL for the class's own, and for one added at run time
    ol_image *image;             // NULL for one added at run time
    bool is_waiting;             // its category is not attached yet
} ol_member_list;

typedef OL_VECTOR(ol_member_list) ol_member_lists;

// What cannot be read is reported, and makes `is_whole` false.
ol_member_lists ol_member_lists_of(ol_model *model, const ol_class *cls, ol_list_kind kind,
                                   bool for_metaclass, bool *is_whole);

typedef struct {
    const ol_class *cls; // never a metaclass
    bool is_class_method;
    const char *selector;
    ol_addr imp; // what a call reaches now
    ol_member_list origin;
    const ol_method_list *list;
    const ol_method *method;
} ol_definition;

typedef OL_VECTOR(const ol_definition *) ol_definition_list;

// The runtime calls each of these directly, so none hides another.
static inline bool ol_is_load(const ol_definition *definition)
{
    return definition->is_class_method && strcmp(definition->selector, "load") == 0;
}

// Appends it to the ol_definition_list that the map has under `imp`.
void ol_file_definition(ol_arena *arena, ol_map *by_imp, ol_addr imp,
                        const ol_definition *definition);

typedef struct {
    OL_VECTOR(const ol_definition *) all;
    bool is_whole;
} ol_methods;

// The class's own and its categories', without inherited ones. Each is read once.
const ol_methods *ol_methods_of(ol_model *model, const ol_class *cls, bool class_methods);
// Fetches in a few reads what ol_methods_of() will need for these.
void ol_want_methods_of(ol_model *model, ol_class_list classes);

typedef struct {
    OL_VECTOR(const ol_definition *) definitions; // the winner first
    // The first class on the path whose methods are not all known, if it comes before any
    // definition: it is damaged, or in a library that is not on disk.
    const ol_class *blocked_at;
    const ol_class *first_unknown; // the same, wherever it comes
} ol_lookup;

ol_lookup ol_look_up(ol_model *model, const ol_class *cls, bool is_class_method,
                     const char *selector);

// "-[Foo bar:]", without a category.
const char *ol_method_name(ol_arena *arena, const ol_definition *definition);
