// What lasts for one target while objcload drives it.
#pragma once

#include "drive/catalog.h"

typedef struct ol_driver {
    struct ol_driver *next;
    ol_arena *arena; // holds the driver and what it points at
    unsigned target, process;
    ol_catalog catalog;
    ol_addr load_images; // once it has been found in a libobjc that does not name it
    struct ol_errand *errand;
    struct ol_tracer *tracer;
} ol_driver;

ol_driver *ol_driver_of(ol_request *request);
// Zeroed memory that is released along with the driver.
void *ol_driver_part(ol_request *request, ol_driver *driver, size_t size, void (*release)(void *));
void ol_destroy_drivers(ol_driver *first);

// Fails unless there is a process that can be run, or there may be one later.
void ol_require_runnable(ol_request *request);

// An arena that outlives the request. Allocate from one only under ol_guard(), which passes its
// failure on to the request.
ol_arena *ol_lasting_arena(ol_request *request);
void ol_guard(ol_request *request, ol_arena *lasting, void (*work)(void *), void *context);
// Returns the message of a failure in either arena, or NULL.
const char *ol_try_guarded(ol_request *request, ol_arena *lasting, void (*work)(void *),
                           void *context);
// Zeroed memory from such an arena, with no guard needed.
void *ol_lasting_alloc(ol_request *request, ol_arena *lasting, size_t size);

#define OL_DEBUGGER(request, operation, ...) \
    (request)->host->debugger->operations->operation((request)->host->debugger, ##__VA_ARGS__)

// Prints a line at once, outside any command's output.
void ol_say(ol_request *request, ol_remark kind, const char *format, ...) OL_PRINTF(3);
