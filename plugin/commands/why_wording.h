// An ordering rule in words.
#pragma once

#include "analysis/order_rules.h"

typedef struct {
    const char *cause;
    const char *to_reverse; // what to change to get the other order
} ol_wording;

ol_wording ol_word_ordering(ol_model *model, ol_ordering ordering);
