// The heap. A block has a 16-byte header; freed blocks are reused last-in first-out.
#include "libsystem.h"

enum { SMALL_LIMIT = 1024, CHUNK = 1 << 20 };
struct header {
    size_t size;
    uintptr_t check; // the complement of its address or, once freed, the next free block
};
uintptr_t sandbox_scribble;   // MallocScribble: fill new blocks with 0xaa
uintptr_t sandbox_keep_freed; // leave the bytes of freed blocks alone, instead of zeroing them
static char *heap_start, *heap_next, *heap_end;
static void *free_lists[SMALL_LIMIT / 16 + 64];

static struct header *header_of(const void *p)
{
    return (struct header *)p - 1;
}

size_t malloc_good_size(size_t size)
{
    if (size <= SMALL_LIMIT)
        return size ? (size + 15) & ~15ul : 16;
    return 1ul << (64 - __builtin_clzl(size - 1));
}

static void **free_list_for(size_t size)
{
    return &free_lists[size <= SMALL_LIMIT ? size / 16 : SMALL_LIMIT / 16 + __builtin_ctzl(size)];
}

// Sets *stale if the block holds what its last owner left. Otherwise it holds zeros.
static void *take_block(size_t size, bool *stale)
{
    *stale = false;
    if (size > 1ul << 30)
        return NULL;
    size = malloc_good_size(size);
    void **list = free_list_for(size), **block = *list;
    if (block) {
        *list = (void *)header_of(block)->check;
        *stale = sandbox_keep_freed;
    } else {
        size_t needed = sizeof(struct header) + size;
        if ((size_t)(heap_end - heap_next) < needed) {
            // Growth is geometric because the emulator can hold only so many regions.
            size_t growth = (needed + (heap_end - heap_start) / 8 + CHUNK - 1) & -CHUNK;
            char *chunk = sandbox_grow_heap(growth); // always adjoins the previous chunk
            if (!heap_start)
                heap_start = heap_next = chunk;
            heap_end = chunk + growth;
        }
        block = (void **)(heap_next + sizeof(struct header));
        heap_next += needed;
    }
    *header_of(block) = (struct header){size, ~(uintptr_t)block};
    return block;
}

void *malloc(size_t size)
{
    bool stale;
    void *block = take_block(size, &stale);
    return block && sandbox_scribble && !stale ? memset(block, 0xaa, header_of(block)->size)
                                               : block;
}

size_t malloc_size(const void *p)
{
    if ((char *)p <= heap_start || (char *)p >= heap_next || (uintptr_t)p % 16)
        return 0;
    return header_of(p)->check == ~(uintptr_t)p ? header_of(p)->size : 0;
}

void free(void *p)
{
    if (!p)
        return;
    size_t size = malloc_size(p);
    if (!size)
        sandbox_fatal("pointer being freed was not allocated");
    if (!sandbox_keep_freed)
        memset(p, 0, size);
    header_of(p)->check = (uintptr_t)*free_list_for(size);
    *free_list_for(size) = p;
}

void *realloc(void *p, size_t size)
{
    size_t old = malloc_size(p);
    if (p && size <= old)
        return p;
    void *grown = malloc(size);
    if (grown && p) {
        memmove(grown, p, old);
        free(p);
    }
    return grown;
}

int posix_memalign(void **out, size_t alignment, size_t size)
{
    if (alignment <= 16) {
        *out = malloc(size);
        return 0;
    }
    size = malloc_good_size(size);
    uintptr_t padded = (uintptr_t)malloc(size + alignment); // the padding is never reclaimed
    *out = (void *)((padded + alignment) & -alignment);
    *header_of(*out) = (struct header){size, ~(uintptr_t)*out};
    return 0;
}

void *calloc(size_t count, size_t size)
{
    bool stale;
    void *block = take_block(count * size, &stale);
    return stale ? memset(block, 0, header_of(block)->size) : block;
}

void *malloc_default_zone(void)
{
    return free_lists;
}

void *malloc_zone_malloc(void *zone, size_t size)
{
    return malloc(size);
}

void *malloc_zone_calloc(void *zone, size_t count, size_t size)
{
    return calloc(count, size);
}

void *malloc_zone_realloc(void *zone, void *p, size_t size)
{
    return realloc(p, size);
}

void *malloc_zone_memalign(void *zone, size_t alignment, size_t size)
{
    void *block;
    posix_memalign(&block, alignment, size);
    return block;
}

void malloc_zone_free(void *zone, void *p)
{
    free(p);
}

void *malloc_zone_from_ptr(void *p)
{
    return malloc_size(p) ? malloc_default_zone() : NULL;
}
ALIAS(malloc_type_malloc, malloc);
ALIAS(malloc_type_calloc, calloc);
ALIAS(malloc_type_realloc, realloc);
ALIAS(reallocf, realloc);
ALIAS(_Znwm, malloc);
ALIAS(_Znam, malloc);
ALIAS(_ZnwmRKSt9nothrow_t, malloc);
ALIAS(_ZdlPv, free);
ALIAS(_ZdaPv, free);
ALIAS(_ZdlPvm, free);
