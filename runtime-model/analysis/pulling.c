#include "analysis/pulling.h"

void ol_add_pulled(ol_arena *arena, ol_class_list listed, ol_map *pulled)
{
    ol_map seen = {0};
    OL_EACH (subclass, listed) {
        const ol_class *cls = subclass;
        while (cls && cls->image == subclass->image && ol_map_add(arena, &seen, cls->address))
            cls = cls->superclass;
        if (cls && cls->image != subclass->image)
            while (cls && ol_map_add(arena, pulled, cls->address))
                cls = cls->superclass;
    }
}
