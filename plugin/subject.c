// Chooses what a command looks at.
#include "command.h"

ol_model *ol_request_model(ol_request *request)
{
    if (request->model)
        return request->model;
    switch (request->host->state) {
    case OL_HOST_STOPPED:
        return request->model = ol_model_create(request->arena, request->host->process);
    case OL_HOST_RUNNING:
        ol_fail(request->arena, "the process is running; stop it first with 'process interrupt'");
    case OL_HOST_NO_TARGET:
        ol_fail(request->arena,
                "there is no target; make one with 'target create', or attach to a process");
    default:
        ol_fail(request->arena, "there is no process; launch one, or attach to one");
    }
}

ol_addr ol_shown_address(ol_request *request, ol_addr address)
{
    (void)request;
    return address;
}
