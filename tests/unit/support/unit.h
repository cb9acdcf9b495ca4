// cmocka, with a fresh arena for each test.
#pragma once

#include "base/bytes.h"

#include <setjmp.h>

#include <cmocka.h>

extern ol_arena *arena;

// Runs the test under ol_try(), and fails it if it calls ol_fail().
#define UNIT(function)                                    \
    {                                                     \
        #function, run_in_arena, NULL, NULL, &(unit_test) \
        {                                                 \
            function                                      \
        }                                                 \
    }

typedef struct {
    void (*function)(void);
} unit_test;

void run_in_arena(void **state);

// Below `limit`. The sequence is the same in every test and on every host.
uint32_t random_below(uint32_t limit);
const char *repeated(const char *text, size_t times);
