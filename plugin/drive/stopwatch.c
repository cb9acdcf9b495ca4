#include "drive/stopwatch.h"

enum { LEAST_EMPTY_LAPS = 5, NOISE_FLOOR_IN_LAPS = 2 };

typedef OL_VECTOR(uint64_t) times;

static times sorted_times(ol_arena *arena, ol_laps laps, bool only_empty)
{
    times sorted = {0};
    OL_EACH (lap, laps)
        if (only_empty ? lap.kind == OL_LAP_EMPTY : lap.kind != OL_LAP_DISTURBED)
            OL_PUSH(arena, sorted, lap.time);
    OL_SORT(sorted, ol_compare_u64);
    return sorted;
}

static uint64_t percentile(times sorted, size_t percent)
{
    return sorted.count ? sorted.items[(sorted.count - 1) * percent / 100] : 0;
}

ol_calibration ol_calibrate(ol_arena *arena, ol_laps laps)
{
    ol_calibration result = {.elapsed = ol_alloc(arena, laps.count + 1, sizeof(uint64_t)),
                             .disturbances = ol_alloc(arena, laps.count + 1, sizeof(size_t))};
    times sample = sorted_times(arena, laps, true);
    if (sample.count >= LEAST_EMPTY_LAPS) {
        result.cost = percentile(sample, 50);
        result.jitter = percentile(sample, 90) - result.cost;
    } else {
        result.cost = percentile(sorted_times(arena, laps, false), 25);
        result.jitter = result.cost;
    }
    if (result.jitter < result.cost / 2)
        result.jitter = result.cost / 2;

    for (size_t i = 0; i < laps.count; i++) {
        ol_lap lap = laps.items[i];
        bool counts = lap.kind == OL_LAP_ORDINARY && lap.time > result.cost;
        result.elapsed[i + 1] = result.elapsed[i] + (counts ? lap.time - result.cost : 0);
        result.disturbances[i + 1] = result.disturbances[i] + (lap.kind == OL_LAP_DISTURBED);
    }
    return result;
}

uint64_t ol_noise(const ol_calibration *calibration, size_t laps)
{
    return NOISE_FLOOR_IN_LAPS * calibration->cost + laps * calibration->jitter;
}
