// Following a trace's +load methods and constructors from entry to return. A breakpoint at the
// return address also sees the end of one that leaves by a tail call.
#pragma once

#include "analysis/schedule.h"
#include "drive/breakpoints.h"
#include "drive/journal.h"

typedef struct {
    ol_journal *journal;
    ol_breakpoints breakpoints; // by address, for this process only
    ol_hook *on_entry, *on_return;
} ol_call_watch;

// Each puts a breakpoint on those that have none yet. The first needs no bound pointers.
void ol_watch_constructors(ol_request *request, ol_call_watch *watch, ol_model *model);
void ol_watch_loads(ol_request *request, ol_call_watch *watch, ol_model *model, ol_load_list loads);
// For a trace that starts late: opens the calls that are under way, and crosses off those done.
void ol_catch_up(ol_request *request, ol_call_watch *watch, ol_model *model);

void ol_enter_call(const ol_hit *hit, ol_call_watch *watch);
// Returns the call that has ended, or NULL if the address was reached in some other way.
const ol_event *ol_leave_call(const ol_hit *hit, ol_call_watch *watch);

// The image whose code called the function at which the thread is. NULL if a tail call hides it.
const ol_image *ol_calling_image(const ol_hit *hit, const ol_journal *journal);
