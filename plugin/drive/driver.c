#include "drive/driver.h"

#include "session.h"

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

void *ol_lasting_alloc(ol_request *request, ol_arena *lasting, size_t size)
{
    allocation wanted = {lasting, size, NULL, NULL};
    ol_guard(request, lasting, allocate, &wanted);
    return wanted.memory;
}

ol_driver *ol_driver_of(ol_request *request)
{
    const ol_debugger *debugger = request->host->debugger;
    ol_session *session = request->host->session;
    ol_driver *driver = session->drivers;
    while (driver && driver->target != debugger->target)
        driver = driver->next;
    if (!driver) {
        ol_arena *arena = ol_lasting_arena(request);
        driver = ol_lasting_alloc(request, arena, sizeof *driver);
        *driver = (ol_driver){.next = session->drivers, .arena = arena, .target = debugger->target};
        session->drivers = driver;
    }
    if (driver->process != debugger->process)
        driver->load_images = 0;
    driver->process = debugger->process;
    return driver;
}

void *ol_driver_part(ol_request *request, ol_driver *driver, size_t size, void (*release)(void *))
{
    allocation wanted = {driver->arena, size, release, NULL};
    ol_guard(request, driver->arena, allocate, &wanted);
    return wanted.memory;
}

void ol_destroy_drivers(ol_driver *first)
{
    for (ol_driver *next; first; first = next) {
        next = first->next;
        ol_arena_destroy(first->catalog.arena);
        ol_arena_destroy(first->arena);
    }
}

void ol_require_runnable(ol_request *request)
{
    const ol_host *host = request->host;
    if (!host->debugger)
        ol_fail(request->arena, "%s works only inside LLDB", request->command->name);
    if (host->state == OL_HOST_RUNNING)
        ol_request_model(request); // which says what to do about that
    if (host->process && host->process->kind == OL_TARGET_CORE)
        ol_fail(request->arena, "this is a core file, which cannot run");
}

void ol_say(ol_request *request, ol_remark kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ol_vformat(request->arena, format, arguments);
    va_end(arguments);
    ol_buffer buffer = {.arena = request->arena};
    const ol_host *host = request->host;
    ol_text out = {&buffer, host->color, host->width ? host->width : SIZE_MAX, 0};
    ol_put(&out, OL_BOLD, "objcload:");
    ol_paragraph(&out, OL_PLAIN, out.column + 1, "%s", text);
    OL_DEBUGGER(request, say, kind, buffer.text);
}
