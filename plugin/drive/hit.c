#include "drive/hit.h"

#include "base/clock.h"
#include "objc/runtime.h"

static uint64_t read_register(const ol_hit *hit, const char *name)
{
    ol_target *target = hit->request->host->process;
    uint64_t value;
    if (!target->operations->frame_register(target, hit->thread, 0, name, &value))
        ol_fail(hit->request->arena, "register %s cannot be read", name);
    return value;
}

static bool is_x86(const ol_hit *hit)
{
    return ol_starts_with(hit->request->host->architecture, "x86");
}

static ol_hit read_hit(ol_request *request, size_t thread)
{
    ol_hit hit = {.request = request, .thread = thread, .time = ol_now()};
    ol_target *target = request->host->process;
    ol_thread_identity identity;
    if (!target || !target->operations->thread(target, thread, &identity))
        ol_fail(request->arena, "its thread is no longer stopped");
    hit.thread_number = identity.number;
    hit.pc = read_register(&hit, is_x86(&hit) ? "rip" : "pc");
    hit.driver = ol_driver_of(request);
    hit.model = ol_catalog_model(request, &hit.driver->catalog);
    return hit;
}

ol_addr ol_stack_pointer(const ol_hit *hit)
{
    return read_register(hit, is_x86(hit) ? "rsp" : "sp");
}

bool ol_hit_is_in_libobjc(const ol_hit *hit)
{
    const ol_image *image = ol_image_at(hit->model, hit->pc);
    return image && image == ol_images_of(hit->model)->libobjc;
}

ol_addr ol_argument(const ol_hit *hit, size_t index)
{
    static const char *const arm64[] = {"x0", "x1", "x2"}, *const x86[] = {"rdi", "rsi", "rdx"};
    return ol_strip(ol_runtime_of(hit->model),
                    read_register(hit, (is_x86(hit) ? x86 : arm64)[index]));
}

ol_return ol_return_of(const ol_hit *hit)
{
    ol_return back = {.sp = ol_stack_pointer(hit)};
    if (is_x86(hit)) {
        ol_read_u64(hit->model->reader, back.sp, &back.pc);
        back.sp += sizeof(uint64_t);
    } else {
        back.pc = ol_strip(ol_runtime_of(hit->model), read_register(hit, "lr"));
    }
    return back;
}

typedef struct {
    ol_request request;
    ol_hook *hook;
    size_t thread;
    bool stops;
    const char *error;
} hook_job;

static void call_hook(void *context)
{
    hook_job *work = context;
    ol_hit hit = read_hit(&work->request, work->thread);
    work->stops = work->hook->stops(&hit, work->hook->owner);
}

static void report_failed_hook(void *context)
{
    hook_job *work = context;
    ol_say(&work->request, OL_SAY_STOP, "stopped, since this breakpoint cannot be handled: %s",
           work->error);
}

bool ol_run_hook(ol_hook *hook, size_t thread, ol_host *host)
{
    ol_arena *arena = ol_arena_create();
    // Going on after a failure could pass the very moment that the user is waiting for.
    hook_job work = {{.arena = arena, .host = host}, hook, thread, true, NULL};
    work.error = arena ? ol_try(arena, call_hook, &work) : NULL;
    if (work.error)
        ol_try(arena, report_failed_hook, &work);
    ol_arena_destroy(arena);
    return work.stops;
}
