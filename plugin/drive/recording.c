#include "drive/recording.h"

const char *const ol_event_kind_names[] = {"load",       "constructor", "realize", "attach",
                                           "initialize", "swizzle",     "dlopen"};

const ol_recording *ol_recording_of(ol_request *request)
{
    (void)request;
    return NULL;
}
