// An object's retain count is the byte in its isa plus its entry in a side table. A full byte
// moves half of itself to the table, and an empty one takes as much back.
#include "dense_map.h"
#include "messages.h"
#include "objects.h"
#include "tagged.h"

enum { INLINE_LIMIT = 255, SPILL = 128 };
#define ONE_RETAIN (1UL << ISA_COUNT_SHIFT)

struct side_count {
    id object;
    uintptr_t count;
};

static const struct dense_shape shape = {&pointer_keys, sizeof(struct side_count)};
static struct dense_map side_counts;
static os_unfair_lock counts_lock;

static uintptr_t side_count(id object)
{
    const struct side_count *entry = dense_map_find(&side_counts, &shape, object);
    return entry ? entry->count : 0;
}

static void set_side_count(id object, uintptr_t count)
{
    if (count)
        ((struct side_count *)dense_map_insert(&side_counts, &shape, object))->count = count;
    else
        dense_map_erase(&side_counts, &shape, object);
    if (object->isa & ISA_NONPOINTER)
        object->isa = (object->isa & ~ISA_HAS_SIDE_COUNT) | (count ? ISA_HAS_SIDE_COUNT : 0);
}

// A plain-pointer isa stands for the one reference that an object is born with.
static uintptr_t inline_count(id object)
{
    return object->isa & ISA_NONPOINTER ? object->isa >> ISA_COUNT_SHIFT : 1;
}

EXPORT uintptr_t _objc_rootRetainCount(id object)
{
    if (is_tagged(object))
        return (uintptr_t)object;
    os_unfair_lock_lock(&counts_lock);
    uintptr_t count = inline_count(object) + side_count(object);
    os_unfair_lock_unlock(&counts_lock);
    return count;
}

EXPORT id _objc_rootRetain(id object)
{
    if (is_tagged(object))
        return object;
    os_unfair_lock_lock(&counts_lock);
    if (!(object->isa & ISA_NONPOINTER)) {
        set_side_count(object, side_count(object) + 1);
    } else if (inline_count(object) == INLINE_LIMIT) {
        set_side_count(object, side_count(object) + SPILL);
        object->isa -= (SPILL - 1) * ONE_RETAIN;
    } else if (inline_count(object) || side_count(object)) { // otherwise it is being deallocated
        object->isa += ONE_RETAIN;
    }
    os_unfair_lock_unlock(&counts_lock);
    return object;
}

// Returns whether that was the last reference.
static bool drop_reference(id object)
{
    uintptr_t spilled = side_count(object);
    if (!(object->isa & ISA_NONPOINTER)) {
        if (spilled)
            set_side_count(object, spilled - 1);
        return !spilled;
    }
    if (!inline_count(object)) {
        if (!spilled)
            return false;
        spilled -= SPILL;
        set_side_count(object, spilled);
        object->isa += SPILL * ONE_RETAIN;
    }
    object->isa -= ONE_RETAIN;
    return !inline_count(object) && !spilled;
}

EXPORT void _objc_rootRelease(id object)
{
    if (is_tagged(object))
        return;
    os_unfair_lock_lock(&counts_lock);
    bool was_last = drop_reference(object);
    os_unfair_lock_unlock(&counts_lock);
    if (was_last)
        send(object, SELECTOR("dealloc"));
}
