// What the model needs from whatever it is looking at: a live process, a core or files on disk.
// Every operation only observes. Strings that one returns last as long as the target.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { OL_TARGET_PROCESS, OL_TARGET_CORE, OL_TARGET_FILES } ol_target_kind;

// An image that the target knows. Modules come in any order.
typedef struct {
    const char *path;
    uint64_t header; // 0 if it is not mapped
    uint8_t uuid[16];
    uint64_t text_size;     // how many bytes from the header on are never written
    uint64_t constant_size; // that again if read_constant() has them, and otherwise 0
} ol_module;

typedef struct {
    const char *symbol; // NULL if there is none
    uint64_t start;     // of the function or variable; 0 if unknown
    const char *file;   // NULL without debug info
    unsigned line;
} ol_location;

typedef struct {
    uint64_t id;     // the system's
    unsigned number; // the debugger's
} ol_thread_identity;

// A machine frame; inlined calls are not frames. It occupies the stack from sp up to cfa.
typedef struct {
    uint64_t pc, sp, cfa;
} ol_frame_extent;

typedef struct ol_target ol_target;

// Modules and threads are numbered from 0, and frames from the innermost. An operation that takes
// such a number returns false past the last. Those marked optional may be NULL.
typedef struct {
    // Returns how many bytes it read, which may be 0 when only the end is unreadable.
    size_t (*read)(ol_target *, uint64_t address, void *buffer, size_t size);
    bool (*module)(ol_target *, size_t module, ol_module *out);
    // Optional. Like read(), from the module's file and at no cost to the target.
    size_t (*read_constant)(ol_target *, size_t module, uint64_t offset, void *buffer, size_t size);
    // `name` is the Mach-O symbol without its first underscore. Returns 0 if there is none.
    uint64_t (*find_symbol)(ol_target *, size_t module, const char *name);
    // Source lines cost more than symbols, so they are looked up only on request.
    ol_location (*locate)(ol_target *, uint64_t address, bool with_source);

    // Optional, all three or none.
    bool (*thread)(ol_target *, size_t thread, ol_thread_identity *out);
    bool (*frame)(ol_target *, size_t thread, size_t frame, ol_frame_extent *out);
    bool (*frame_register)(ol_target *, size_t thread, size_t frame, const char *name,
                           uint64_t *out);

    // Optional. True once the user has asked to stop.
    bool (*interrupted)(ol_target *);
} ol_target_operations;

// Implementations embed this as their first member.
struct ol_target {
    const ol_target_operations *operations;
    ol_target_kind kind;
    // Only files have this. Use ol_placeholder_library().
    const char *(*placeholder_library)(ol_target *, uint64_t address);
    struct ol_memo *memo; // of this process and stop, or NULL
};

// A class or metaclass from a library that is not on disk is a placeholder: it has the right name,
// but no members and no superclass. This returns that library's install name, or a phrase if that
// is not known, and NULL for an address that is no placeholder.
static inline const char *ol_placeholder_library(ol_target *target, uint64_t address)
{
    return target->placeholder_library ? target->placeholder_library(target, address) : NULL;
}
