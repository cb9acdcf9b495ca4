// Chooses what a command looks at.
#include "subject.h"

#include "files/files.h"
#include "objc/runtime.h"
#include "output/file.h"
#include "session.h"

enum { DYLD_DEPTH_LIMIT = 256 };

ol_model *ol_model_of_file(ol_request *request, const char *path)
{
    return ol_model_of_path(request->arena, ol_expand_home(request->arena, path),
                            (ol_architecture){ol_value(request, "arch"), true}, (ol_strings){0});
}

// Memory does not say when dyld has bound the images, but it does so before any of their code runs.
static bool is_still_in_dyld(ol_model *process)
{
    const ol_images *images = ol_images_of(process);
    ol_target *target = process->target;
    if (!target->operations->frame || (images->libobjc && ol_runtime_started(process)))
        return false;
    // A debugger knows no image at all while dyld moves itself into the shared cache.
    bool in_dyld = !images->all.count && target->kind == OL_TARGET_PROCESS;
    ol_frame_extent frame;
    for (size_t depth = 0; target->operations->frame(target, 0, depth, &frame); depth++) {
        const ol_image *image = ol_image_at(process, frame.pc & OL_USER_ADDRESS_MASK);
        if (depth == DYLD_DEPTH_LIMIT || (image && !image->is_loader))
            return false;
        in_dyld |= image != NULL;
    }
    return in_dyld;
}

// Until dyld maps the executable's links, which it tells of all at once, any other library is
// an inserted one.
static ol_strings inserted_libraries(ol_model *process)
{
    const ol_images *images = ol_images_of(process);
    ol_strings paths = {0};
    OL_EACH (image, images->all)
        if (image->is_inserted || (!images->libobjc && images->listed_by_dyld &&
                                   !image->is_system && image != images->executable))
            OL_PUSH(process->arena, paths, image->path);
    return paths;
}

static ol_model *model_of_process(ol_request *request)
{
    const ol_host *host = request->host;
    if (ol_given(request, "arch"))
        ol_fail(request->arena, "--arch chooses a slice of a file, so it needs --file");
    ol_model *process = ol_model_of_host(request->arena, request->host);
    if (!is_still_in_dyld(process))
        return process;
    if (!host->executable || !*host->executable)
        ol_fail(request->arena,
                "the debugger knows none of this process's images, as happens "
                "while dyld restarts itself; continue to the next stop, or give --file PATH");
    const ol_image *executable = ol_images_of(process)->executable;
    ol_model *model = ol_model_of_path(request->arena, host->executable,
                                       executable ? ol_architecture_like(&executable->macho)
                                                  : (ol_architecture){host->architecture, false},
                                       inserted_libraries(process));
    ol_show_as_in_process(model, process);
    return model;
}

static ol_model *choose_model(ol_request *request)
{
    const ol_host *host = request->host;
    if (ol_given(request, "file"))
        return ol_model_of_file(request, ol_value(request, "file"));
    switch (host->state) {
    case OL_HOST_STOPPED:
        return model_of_process(request);
    case OL_HOST_NOT_LAUNCHED:
        if (ol_given(request, "arch"))
            return ol_model_of_file(request, host->executable);
        return ol_model_of_path(request->arena, host->executable,
                                (ol_architecture){host->architecture, false}, (ol_strings){0});
    case OL_HOST_RUNNING:
        ol_fail(request->arena, "the process is running; stop it first with 'process interrupt'");
    case OL_HOST_NO_TARGET:
        ol_fail(request->arena, "there is no target; make one with 'target create', attach to a "
                                "process, or give --file PATH");
    default:
        ol_fail(request->arena,
                "outside LLDB there is no process; give --file with an app, framework or binary");
    }
}

ol_model *ol_request_model(ol_request *request)
{
    if (!request->model)
        request->model = choose_model(request);
    return request->model;
}

bool ol_is_prediction(ol_request *request)
{
    return ol_request_model(request)->target->kind == OL_TARGET_FILES;
}

bool ol_predicts_process(ol_request *request)
{
    return ol_is_prediction(request) && request->host->state == OL_HOST_STOPPED &&
           !ol_given(request, "file");
}

ol_addr ol_shown_address(ol_request *request, ol_addr address)
{
    return request->model && ol_is_prediction(request)
               ? ol_address_outside_model(request->model, address)
               : address;
}
