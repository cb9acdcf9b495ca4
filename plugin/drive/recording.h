// What `trace` has recorded of one process. It holds only strings and addresses, since it outlives
// every model and the process too.
#pragma once

#include "command.h"

typedef enum {
    OL_EVENT_LOAD,
    OL_EVENT_CONSTRUCTOR,
    OL_EVENT_REALIZE,
    OL_EVENT_ATTACH,
    OL_EVENT_INITIALIZE,
    OL_EVENT_SWIZZLE,
    OL_EVENT_DLOPEN,
    OL_EVENT_KIND_COUNT
} ol_event_kind;

extern const char *const ol_event_kind_names[OL_EVENT_KIND_COUNT];

typedef struct {
    const char *name; // "-[Foo bar]", with the class whose lists hold it; "?" for an unknown part
    ol_addr entry;    // in its method list; 0 if the call added the method
    ol_addr imp_before, imp_after; // `imp_before` is 0 if the call added the method
} ol_changed_method;

typedef struct {
    const char *function;         // such as "method_exchangeImplementations"
    ol_changed_method methods[2]; // two for an exchange
    size_t method_count;
} ol_swizzle_call;

typedef struct ol_event ol_event;

struct ol_event {
    ol_event_kind kind;
    // "+[Foo(Bar) load]", a constructor's symbol, a class, "Foo(Bar)", "-[Foo bar]" or a path.
    const char *name;
    const char *image; // that defines it; for a swizzle or dlopen, the caller's. NULL if none
    ol_addr address;   // of the code, class or category
    // The +load that the runtime was calling, on any thread, or NULL. Never a repeated one.
    const ol_event *during;
    const ol_event *parent; // the innermost +load or constructor, repeated or not, or NULL
    unsigned thread;        // 0 for what was found by looking, as a realization is
    const char *class_name; // that it concerns, or NULL
    const ol_image *origin; // `image` with only its path, name and `is_system`

    // For a load.
    bool is_repeated;            // called by other code than the runtime, as by [super load]
    const ol_event *deferred_by; // the +load inside which its image was opened, or NULL
    // For an initialize: the class's own +load had not begun.
    bool is_before_load;
    const ol_swizzle_call *swizzle; // for a swizzle

    // In nanoseconds since the recording began, less what the breakpoints cost.
    uint64_t start, duration;  // only a load and a constructor have a duration
    uint64_t noise;            // a duration below this says nothing
    bool is_open;              // it has not returned
    bool is_partly_timed;      // something else stopped the process meanwhile
    size_t first_lap, end_lap; // of the stopwatch
};

typedef OL_VECTOR(ol_event *) ol_event_list;

typedef struct {
    ol_event_list events; // in order of occurrence
    bool is_from_start;   // it began before the first +load outside the system's images
    bool is_active;       // false after `trace stop`, and once the process has gone
    ol_strings notes;     // what it may lack, and why

    uint64_t breakpoint_cost; // in nanoseconds
} ol_recording;

// Up to the present stop. NULL if this process has not been traced. It lasts until the process is
// next resumed.
const ol_recording *ol_recording_of(ol_request *request);
