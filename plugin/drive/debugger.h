// What `break`, `next` and `trace` need from the debugger: breakpoints, and a way to resume.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What decides whether a breakpoint stops. It must last as long as the session.
typedef struct ol_hook ol_hook;

// Functions by name, in images that need not be mapped yet. Both lists end with NULL. The names
// go into a command, so they are never text from the target.
typedef struct {
    const char *const *symbols, *const *images;
} ol_functions;

typedef struct {
    uint64_t address; // 0 if the image is not mapped; the rest then says where in its file
    const char *path;
    const uint8_t *uuid;
    uint64_t offset; // from the header
} ol_code_place;

typedef enum { OL_SAY_STOP, OL_SAY_NOTICE } ol_remark;

typedef enum {
    OL_RESUME_AND_RETURN,
    OL_RESUME_AND_WAIT,
    OL_RESUME_AND_SHOW, // wait, and show the stop ahead of the command's output
} ol_resumption;

typedef struct ol_debugger ol_debugger;

// Breakpoints and stop hooks are known by the debugger's numbers, and 0 is none.
typedef struct {
    // With no target, this one is inherited by every target made later. `hook` may be NULL.
    int (*break_on_functions)(ol_debugger *, ol_functions functions, ol_hook *hook);
    // It follows its image to wherever that is mapped.
    int (*break_at)(ol_debugger *, ol_code_place place, ol_hook *hook);
    void (*name_breakpoint)(ol_debugger *, int breakpoint, const char *name);
    void (*enable_breakpoint)(ol_debugger *, int breakpoint, bool enabled);
    void (*delete_breakpoint)(ol_debugger *, int breakpoint);
    // False if it has been deleted. `address` is 0 while it is in no mapped image.
    bool (*find_breakpoint)(ol_debugger *, int breakpoint, uint64_t *address);

    int (*add_stop_hook)(ol_debugger *, const char *command);
    void (*disable_stop_hook)(ol_debugger *, int stop_hook);
    // Never from the hook itself: LLDB goes on to use what it has freed.
    void (*delete_stop_hook)(ol_debugger *, int stop_hook);
    // Returns NULL, or why it could not. Afterwards the host describes the new state, and every
    // model of the old one is void.
    const char *(*resume)(ol_debugger *, ol_resumption how);
    // Such as "breakpoint 1.1", or NULL.
    const char *(*stop_reason)(ol_debugger *);
    // Whether the thread is at more than one breakpoint.
    bool (*is_stop_shared)(ol_debugger *, size_t thread);
    // Changes when an image comes or goes.
    uint64_t (*image_stamp)(ol_debugger *);

    // For hooks, which have no command to print for them.
    void (*say)(ol_debugger *, ol_remark kind, const char *text);
} ol_debugger_operations;

struct ol_debugger {
    const ol_debugger_operations *operations;
    unsigned target;  // 0 if there is none
    unsigned process; // the target's latest, alive or not; 0 if it has had none
    unsigned stop;    // counts every stop, even those that the user does not see
    bool waits;       // commands that resume wait for the next stop, as in batch mode
};
