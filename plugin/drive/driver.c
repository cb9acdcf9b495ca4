#include "drive/driver.h"

#include "session.h"

ol_driver *ol_driver_of(ol_request *request)
{
    const ol_debugger *debugger = request->host->debugger;
    ol_session *session = request->host->session;
    ol_driver *driver = session->drivers;
    while (driver && driver->target != debugger->target)
        driver = driver->next;
    if (!driver) {
        ol_arena *arena;
        driver = ol_lasting_owner(request, sizeof *driver, &arena);
        *driver = (ol_driver){.next = session->drivers, .arena = arena, .target = debugger->target};
        session->drivers = driver;
    }
    if (driver->process != debugger->process)
        driver->load_images = 0;
    driver->process = debugger->process;
    return driver;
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
