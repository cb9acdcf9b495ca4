// A thread at a hooked breakpoint.
#pragma once

#include "drive/driver.h"

typedef struct {
    ol_request *request;
    ol_driver *driver;
    ol_model *model;
    size_t thread; // the target's index for it
    unsigned thread_number;
    ol_addr pc;
    uint64_t time; // when the debugger passed it on
} ol_hit;

struct ol_hook {
    bool (*stops)(const ol_hit *hit, void *owner);
    void *owner;
};

ol_addr ol_stack_pointer(const ol_hit *hit);
bool ol_hit_is_in_libobjc(const ol_hit *hit);

// Where a call goes back to, and the stack pointer once it has.
typedef struct {
    ol_addr pc, sp;
} ol_return;

// These are for a function's first instruction. Arguments count from 0 and lose their signatures.
ol_addr ol_argument(const ol_hit *hit, size_t index);
ol_return ol_return_of(const ol_hit *hit);
