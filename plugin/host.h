// Everything that passes between the commands and what runs them: LLDB, or the objcload program.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "drive/debugger.h"
#include "target/target.h"

// What lasts from one command to the next in one debugger.
typedef struct ol_session ol_session;

// NULL when there is no memory.
ol_session *ol_session_create(void);
void ol_session_destroy(ol_session *session);

typedef enum {
    OL_HOST_SHELL, // there is no debugger
    OL_HOST_NO_TARGET,
    OL_HOST_NOT_LAUNCHED,
    OL_HOST_RUNNING,
    OL_HOST_STOPPED,
} ol_host_state;

typedef struct ol_host ol_host;

struct ol_host {
    ol_host_state state;
    ol_target *process;       // when stopped
    const char *executable;   // the path of the debugger's target, if it has one
    const char *architecture; // and the slice that it chose
    ol_session *session;
    ol_debugger *debugger; // NULL in a shell
    bool color;
    size_t width; // 0 for no limit

    // A command ends with one call to either. The text is safe to send to a terminal.
    void (*print)(ol_host *, const char *text);
    void (*print_error)(ol_host *, const char *message);
    // Optional, for a command that takes long: a line to show at once, and whether to give up.
    void (*print_progress)(ol_host *, const char *line);
    bool (*is_cancelled)(ol_host *);
};

typedef enum { OL_SUCCESS, OL_FOUND_SOMETHING, OL_ERROR } ol_status;

typedef struct ol_command ol_command;

// The commands, in the order of the help. NULL past the last.
const ol_command *ol_command_at(size_t index);

typedef struct {
    const char *name, *summary, *syntax;
    bool repeats; // on an empty line at the prompt
} ol_command_description;

ol_command_description ol_describe_command(const ol_command *command);
// Prints the options and examples.
void ol_print_command_details(const ol_command *command, ol_host *host);

// `words` ends with NULL and does not include the command's name.
ol_status ol_run_command(const ol_command *command, const char *const *words, ol_host *host);
// For a thread that has reached a hooked breakpoint. Returns whether the process is to stop.
bool ol_run_hook(ol_hook *hook, size_t thread, ol_host *host);

#ifdef __cplusplus
}
#endif
