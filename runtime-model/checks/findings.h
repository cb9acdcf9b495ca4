// The bugs that `check` looks for, and the list that its checks add to.
#pragma once

#include "dyld/images.h"

typedef enum {
    OL_SWIFT_CLASS_LOAD,
    OL_USED_BEFORE_LOAD,
    OL_SWIZZLE_UNDONE,
    OL_LOAD_REPEATED,
    OL_DUPLICATE_CLASS,
    OL_DUPLICATE_CATEGORY,
    OL_METHOD_REPLACED,
    OL_SWIZZLED_TWICE,
    OL_LOAD_DEFERRED,
    OL_LOAD_NEVER_RUNS,
    OL_FINDING_KIND_COUNT
} ol_finding_kind;

typedef struct {
    const char *name;
    bool is_error; // otherwise a warning: the program may mean it
} ol_finding_type;

extern const ol_finding_type ol_finding_types[OL_FINDING_KIND_COUNT];

typedef struct {
    ol_finding_kind kind;
    const char *subject;
    const char *cause, *remedy;
    ol_strings images; // of the parties
} ol_finding;

typedef struct {
    ol_model *model;
    // A finding counts if one of its parties is in one of these images.
    ol_image_list images;
    const bool *is_wanted; // by image index
    OL_VECTOR(ol_finding) all;
    ol_map seen;
} ol_findings;

static inline bool ol_concerns(const ol_findings *findings, const ol_image *image)
{
    return image && findings->is_wanted[image->index];
}

// Unless there is already one of that kind and subject. `images` may repeat, and hold NULL.
void ol_add_finding(ol_findings *findings, ol_finding finding);

#define OL_NAMES(...)                            \
    ((ol_strings){(const char *[]){__VA_ARGS__}, \
                  sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), 0})

// Those that memory or files show. Each is in the file of its name.
void ol_check_duplicates(ol_findings *findings);
void ol_check_methods(ol_findings *findings);
void ol_check_loads(ol_findings *findings);

// These can be seen both in memory and in a trace. `during` is the +load that did it, or NULL.
void ol_add_used_before_load(ol_findings *findings, const char *cls, const char *image,
                             const char *during, const char *during_image);
void ol_add_load_deferred(ol_findings *findings, const char *load, const char *image,
                          const char *opener, const char *opener_image);
// Whether, of two methods that were exchanged, the one named `one` is the target and `other` the
// hook.
bool ol_is_likelier_target(ol_model *model, const char *one, const char *other);
// `hooks` are outermost first.
void ol_add_swizzled_twice(ol_findings *findings, const char *method, ol_strings hooks,
                           ol_strings images);
