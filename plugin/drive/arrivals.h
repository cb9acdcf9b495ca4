// Learning of images in time to put breakpoints on their +load methods. When libobjc registers with
// dyld the launch's images are bound, and load_images precedes the +loads of any opened later.
#pragma once

#include "analysis/schedule.h"
#include "drive/breakpoints.h"

#define OL_REGISTRATION_SYMBOLS "_dyld_objc_notify_register", "_dyld_objc_register_callbacks"
// libobjc, and the parts of libSystem that start and end a process.
extern const char *const ol_runtime_images[];

// The model of the stopped process if it has libobjc, else that of its files. NULL if there is
// neither yet.
ol_model *ol_known_model(ol_request *request);

// Returns the breakpoint's number.
int ol_watch_arrivals(ol_request *request, ol_breakpoints *set, ol_hook *hook);
void ol_watch_exit(ol_request *request, ol_breakpoints *set, ol_hook *hook);
// For a libobjc that has registered and does not name load_images. Returns NULL, or a warning.
const char *ol_watch_unnamed_arrivals(ol_request *request, ol_breakpoints *set, ol_hook *hook,
                                      ol_model *model);

// The hook must call this. True if the images are not those that `stamp` stands for, which it then
// does.
bool ol_note_arrival(const ol_hit *hit, ol_breakpoints *set, ol_hook *hook, uint64_t *stamp);
// The image that load_images is being called for, or NULL.
const ol_image *ol_arriving_image(const ol_hit *hit);
