// The answer of `class`.
#pragma once

#include "analysis/originals.h"
#include "objc/ivars.h"
#include "objc/members.h"
#include "rows.h"

typedef struct {
    size_t members, lists, own; // `own` are in the list that the ro has
} ol_member_count;

// The class, or its metaclass.
typedef struct {
    const ol_class *cls;
    uint32_t ro_flags, instance_start, instance_size;
    ol_member_count counts[OL_PROTOCOLS + 1];
} ol_class_half;

typedef struct {
    ol_property property;
    bool is_class_property;
    ol_member_list origin;
} ol_reported_property;

typedef struct {
    const char *name;
    ol_member_list origin;
} ol_reported_protocol;

typedef struct {
    const ol_class *cls;
    ol_class_half halves[2];
    ol_ivar_list ivars;
    OL_VECTOR(const ol_definition *) methods; // instance methods, then class methods
    OL_VECTOR(ol_reported_property) properties;
    OL_VECTOR(ol_reported_protocol) protocols;
    ol_category_list categories;
    ol_strings on_realization; // what that will change; empty once it has happened
} ol_class_report;

void ol_print_class_text(ol_request *request, const void *answer, ol_text *out);
void ol_print_class_json(ol_request *request, const void *answer, ol_json *json);

// The size of an instance as class_getInstanceSize() gives it.
static inline uint32_t ol_rounded_instance_size(const ol_class_report *report)
{
    return (report->halves[0].instance_size + 7) & ~7U;
}
