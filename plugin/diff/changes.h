// What differs between two snapshots.
#pragma once

#include "diff/snapshot.h"

typedef enum {
    OL_LOAD_ADDED,
    OL_LOAD_REMOVED,
    OL_LOAD_MOVED,
    OL_LOAD_STATE_CHANGED,
    OL_CLASS_BECAME_NONLAZY,
    OL_CLASS_BECAME_LAZY,
    OL_CLASS_STATE_CHANGED,
    OL_CHANGE_KIND_COUNT
} ol_change_kind;

extern const char *const ol_change_kind_names[OL_CHANGE_KIND_COUNT];

typedef struct {
    ol_change_kind kind;
    const ol_snapshot_row *before, *after; // either is NULL where that side lacks it
    // For a load that is added or moved: the one that it now follows, or NULL if it is first.
    const ol_snapshot_row *follows;
    const ol_snapshot_row *followed; // for a moved one, the same before
} ol_change;

typedef OL_VECTOR(ol_change) ol_change_list;

// Only what both sides cover is compared, so a row that one was not asked for is no change.
ol_change_list ol_compare_snapshots(ol_arena *arena, const ol_snapshot *old,
                                    const ol_snapshot *new);
