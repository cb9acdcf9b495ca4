// Why one +load runs before another.
#pragma once

#include "analysis/schedule.h"

// In order of precedence: the first that applies is the answer.
typedef enum {
    OL_RULE_SUPERCLASS_FIRST,
    OL_RULE_CLASS_BEFORE_CATEGORY,
    OL_RULE_NESTED_DLOPEN,
    OL_RULE_IMAGE_DEPENDENCY,
    OL_RULE_IMAGE_ORDER,
    OL_RULE_CLASSES_BEFORE_CATEGORIES,
    OL_RULE_PULLED_BY_SUBCLASS,
    OL_RULE_SECTION_ORDER,
    OL_RULE_COUNT
} ol_rule;

extern const char *const ol_rule_names[OL_RULE_COUNT];

typedef struct {
    const ol_load *first, *second;
    ol_rule rule;
    bool is_guaranteed;
    bool is_approximate; // a finished dlopen() may have run them the other way round
} ol_ordering;

// The two may be given in either order. Neither is skipped.
ol_ordering ol_explain_order(ol_model *model, const ol_load *one, const ol_load *other);

// The images through which `from` links `to`, both included; empty if it does not, or only upward.
ol_image_list ol_link_path(ol_model *model, ol_image *from, const ol_image *to);
