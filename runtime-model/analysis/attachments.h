// Which categories the runtime has attached to their classes, and in what order it attaches them.
#pragma once

#include "objc/category.h"
#include "objc/lists.h"

typedef enum {
    OL_CATEGORY_UNREAD,
    OL_CATEGORY_WAITING, // for its class to be realized
    OL_CATEGORY_ATTACHED,
    OL_CATEGORY_IGNORED, // its class is missing
    OL_CATEGORY_UNKNOWN,
    OL_CATEGORY_STATE_COUNT
} ol_category_state;

extern const char *const ol_category_state_names[OL_CATEGORY_STATE_COUNT];

// The categories of these images, in section order. Each is read once.
ol_category_list ol_categories_in(ol_model *model, ol_image_list images);
// The categories on a class, in the order of attachment: the last one's methods win.
ol_category_list ol_categories_on(ol_model *model, const ol_class *cls);

// Those whose members will be added when the class is realized or, before the runtime has started,
// when it reads them. In the order of attachment.
ol_category_list ol_categories_to_come(ol_model *model, const ol_class *cls, bool for_metaclass);

ol_category_state ol_state_of_category(ol_model *model, const ol_category *category);
// Fetches in a few reads what that will need for these.
void ol_want_category_states(ol_model *model, ol_category_list categories);

// Its list of that kind for the class, or for the metaclass; 0 if it has none.
ol_addr ol_category_members(ol_model *model, const ol_category *category, ol_list_kind kind,
                            bool for_metaclass);
