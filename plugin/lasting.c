#include "lasting.h"

ol_arena *ol_lasting_arena(ol_request *request)
{
    ol_arena *arena = ol_arena_create();
    if (!arena)
        ol_fail(request->arena, "out of memory");
    return arena;
}

void ol_guard(ol_request *request, ol_arena *lasting, void (*work)(void *), void *context)
{
    const char *error = ol_try(lasting, work, context);
    if (error)
        ol_fail(request->arena, "%s", error);
}

typedef struct {
    ol_request *request;
    ol_arena *lasting;
    void (*work)(void *), *context;
} guarded_call;

static void call_guarded(void *context)
{
    const guarded_call *call = context;
    ol_guard(call->request, call->lasting, call->work, call->context);
}

const char *ol_try_guarded(ol_request *request, ol_arena *lasting, void (*work)(void *),
                           void *context)
{
    return ol_try(request->arena, call_guarded, &(guarded_call){request, lasting, work, context});
}

typedef struct {
    ol_arena *arena;
    size_t size;
    void (*release)(void *);
    void *memory;
} allocation;

static void allocate(void *context)
{
    allocation *wanted = context;
    wanted->memory = ol_alloc(wanted->arena, 1, wanted->size);
    if (wanted->release)
        ol_arena_defer(wanted->arena, wanted->release, wanted->memory);
}

void *ol_lasting_alloc(ol_request *request, ol_arena *lasting, size_t size, void (*release)(void *))
{
    allocation wanted = {lasting, size, release, NULL};
    ol_guard(request, lasting, allocate, &wanted);
    return wanted.memory;
}

void *ol_lasting_owner(ol_request *request, size_t size, ol_arena **arena)
{
    allocation wanted = { *arena = ol_lasting_arena(request), size, NULL, NULL};
    if (!ol_try(*arena, allocate, &wanted))
        return wanted.memory;
    ol_arena_destroy(*arena);
    ol_fail(request->arena, "out of memory");
}
