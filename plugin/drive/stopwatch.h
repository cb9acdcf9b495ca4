// The target's running time, measured from outside. A lap is the time from one hook's end to the
// next one's start. It includes a round of stopping and resuming, which takes longer than most
// +loads do, so that cost is measured too and taken off.
#pragma once

#include "base/bytes.h"
#include "base/clock.h"

typedef enum {
    OL_LAP_ORDINARY,
    OL_LAP_EMPTY,     // known to be a few instructions, so it is all cost
    OL_LAP_DISTURBED, // the process also stopped for something else, so it says nothing
} ol_lap_kind;

typedef struct {
    uint64_t time;
    ol_lap_kind kind;
} ol_lap;

typedef OL_VECTOR(ol_lap) ol_laps;

typedef struct {
    uint64_t cost, jitter; // of one lap
    // Before each lap, and after the last.
    uint64_t *elapsed;
    size_t *disturbances;
} ol_calibration;

ol_calibration ol_calibrate(ol_arena *arena, ol_laps laps);
// The least time that can be told from none over this many laps.
uint64_t ol_noise(const ol_calibration *calibration, size_t laps);
