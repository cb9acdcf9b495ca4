// The chain of hooks on a method. A hook installed by exchange calls its own selector to go on,
// which reaches the IMP that it displaced; so each link is the present IMP of the one before.
#pragma once

#include "analysis/originals.h"

typedef enum { OL_IMP_METHOD, OL_IMP_FUNCTION, OL_IMP_BLOCK, OL_IMP_UNKNOWN } ol_imp_kind;

extern const char *const ol_imp_kind_names[];

typedef struct {
    ol_addr imp;
    ol_imp_kind kind;
    const char *symbol; // for a block, that of its code; NULL if there is none
    ol_addr code;       // differs from `imp` for a block
    ol_image *image;
    const ol_definition *owner; // the method that was compiled with it, or NULL
} ol_chain_link;

typedef struct {
    OL_VECTOR(ol_chain_link) links; // outermost first
    bool is_whole; // it ends at the original; otherwise the last link keeps the old IMP to itself
    bool may_be_original; // or else its one link is the original, which no file or symbol shows
} ol_chain;

ol_chain ol_follow_swizzles(ol_model *model, const ol_definition *start);
// Whose code `imp` is. `near` is the class to look in first.
ol_chain_link ol_identify_imp(ol_model *model, ol_addr imp, const ol_class *near);
