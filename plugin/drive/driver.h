// What lasts for one target while objcload drives it.
#pragma once

#include "drive/catalog.h"
#include "lasting.h"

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
void ol_destroy_drivers(ol_driver *first);

// Fails unless there is a process that can be run, or there may be one later.
void ol_require_runnable(ol_request *request);

#define OL_DEBUGGER(request, operation, ...) \
    (request)->host->debugger->operations->operation((request)->host->debugger, ##__VA_ARGS__)

// Prints a line at once, outside any command's output.
void ol_say(ol_request *request, ol_remark kind, const char *format, ...) OL_PRINTF(3);
