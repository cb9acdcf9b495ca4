// A recording while it is being written: which calls are open, and what has been seen so far.
// These functions allocate from the journal's arena, so they are for use under its guard.
#pragma once

#include "analysis/loads.h"
#include "drive/hit.h"
#include "drive/realized.h"
#include "drive/recording.h"
#include "drive/scope.h"
#include "drive/stopwatch.h"

// A +load or a constructor that has a breakpoint.
typedef struct ol_entry_point {
    struct ol_entry_point *twin; // with the same code, which a linker may fold
    ol_event model;              // for the events of its calls
    ol_addr receiver;
    bool has_begun;
} ol_entry_point;

typedef struct {
    ol_event *event;
    ol_addr receiver;
    ol_return back;
} ol_open_call;

typedef struct {
    ol_arena *arena;
    ol_recording recording;
    ol_scope scope;
    ol_laps laps;
    OL_VECTOR(ol_open_call) open; // outermost first
    ol_map entry_points;          // by code
    ol_map own_loads;             // entry points, by class
    ol_map opened_in;             // the +load in which an image was opened, by its origin's path
    ol_map origins;               // by path
    ol_map initialized;
    ol_realized realized;
    size_t settled_events, settled_laps; // at the last look for realized classes
    bool polls_initialize;
    size_t counts[OL_EVENT_KIND_COUNT];
} ol_journal;

// The app's images always are, or what they do would be put down to nothing.
bool ol_journal_covers(const ol_journal *journal, ol_model *model, const ol_image *image);
void ol_journal_note(ol_journal *journal, const char *note);

// An event that is not in the recording yet. Its strings are copied.
ol_event ol_journal_draft(ol_journal *journal, ol_event_kind kind, const char *name,
                          const char *class_name, const ol_image *image, ol_addr address);
// `thread` is 0 if it is not known.
ol_event *ol_journal_add(ol_journal *journal, ol_event draft, unsigned thread);
// Once for each class.
void ol_journal_add_initialize(ol_journal *journal, ol_model *model, const ol_class *cls,
                               unsigned thread);

// The +load that the runtime is calling, or NULL.
const ol_open_call *ol_journal_running_load(const ol_journal *journal);
// The thread's innermost; failing that, any thread's, since that may be waiting for this one.
const ol_open_call *ol_journal_innermost(const ol_journal *journal, unsigned thread);

// Adds what has been realized since the last look, ahead of the events since then. Call it before
// the open calls change.
void ol_journal_settle(ol_journal *journal, ol_model *model);
// Takes what is realized and initialized now for granted.
void ol_journal_take_stock(ol_journal *journal, ol_model *model);

// Fills in the events' times.
void ol_journal_time(ol_journal *journal, ol_arena *scratch);
