// What must hold of every command, whatever its input. A breach aborts.
#pragma once

#include "command.h"

#define REQUIRE(condition) ((condition) ? (void)0 : breach(#condition, ""))

_Noreturn void breach(const char *rule, const char *detail);

// Lasts as long as the program.
ol_arena *lasting_arena(void);

// Aborts if the work takes too much processor time, or its arena too much memory. It may fail.
void run_within_budget(void (*work)(ol_arena *, const uint8_t *, size_t), const uint8_t *data,
                       size_t size);

// Valid UTF-8, with no control characters but newlines and, if `color`, our own styles.
void require_text(const char *text, bool color);
// One object, with no key twice.
void require_json(const char *text);

// NULL if there is none.
const ol_command *command_named(const char *name);

typedef struct {
    ol_host host;
    bool expects_json;
    char error[256];      // its start; "" if the command succeeded
    uint64_t output_hash; // of the output or the error
    size_t replies;
} checked_host;

// `style` chooses colour and width.
checked_host host_in_state(ol_host_state state, uint8_t style);
// `words` starts with the command's name.
ol_status run_checked(checked_host *host, const char *const *words);

__attribute__((visibility("default"))) int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((visibility("default"))) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                                                      size_t max_size,
                                                                      unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
