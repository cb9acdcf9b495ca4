// Copying and releasing blocks. Captured objects are not retained, and nothing is freed.
#include "libsystem.h"

enum {
    HAS_STRET = 1 << 29,
    HAS_SIGNATURE = 1 << 30,
    HAS_HELPERS = 1 << 25,
    ON_HEAP = 1 << 24,
    FIELD_IS_BLOCK = 7,
    FIELD_IS_SHARED = 8, // a __block variable
};

void *_NSConcreteGlobalBlock[32], *_NSConcreteStackBlock[32], *_NSConcreteMallocBlock[32];

struct block {
    void *isa;
    int flags, reserved;
    void (*invoke)(void *);
    const struct {
        size_t reserved, size;
        void (*copy)(struct block *to, const struct block *from); // if the flags say so
    } *descriptor;
};

struct shared_variable {
    void *isa;
    struct shared_variable *forwarding;
    int flags, size;
};

struct block *_Block_copy(struct block *block)
{
    if (!block || block->isa != _NSConcreteStackBlock)
        return block;
    size_t size = block->descriptor->size;
    struct block *copy = memmove(malloc(size), block, size);
    copy->isa = _NSConcreteMallocBlock;
    copy->flags |= ON_HEAP;
    if (block->flags & HAS_HELPERS)
        block->descriptor->copy(copy, block);
    return copy;
}

static struct shared_variable *move_to_heap(struct shared_variable *variable)
{
    if (!(variable->forwarding->flags & ON_HEAP)) {
        struct shared_variable *copy = memmove(malloc(variable->size), variable, variable->size);
        copy->flags |= ON_HEAP;
        variable->forwarding = copy->forwarding = copy;
    }
    return variable->forwarding;
}

void _Block_object_assign(void **field, void *value, int kind)
{
    if (kind & FIELD_IS_SHARED)
        *field = move_to_heap(value);
    else
        *field = kind == FIELD_IS_BLOCK ? _Block_copy(value) : value;
}

void _Block_release(struct block *block) {}
ALIAS(_Block_object_dispose, _Block_release);

bool _Block_has_signature(const struct block *block)
{
    return block->flags & HAS_SIGNATURE;
}

bool _Block_use_stret(const struct block *block)
{
    return _Block_has_signature(block) && block->flags & HAS_STRET;
}
