#include "analysis/batch.h"

// load_images, call_load_methods and call_class_loads, where none is inlined.
enum { LOOP_DEPTH = 3 };
// A stack slot counts for less than a register, since it may be left over from an earlier call.
enum { IN_SLOT = 1, IN_REGISTER = 2, CONVINCING = 2 };

typedef struct {
    ol_addresses registers, slots;
    ol_addr callee; // the function that the loop is waiting for, unless that made a tail call
    OL_VECTOR(ol_run) runs;
    ol_addresses inner_pointers; // into a run, past its first pair
} evidence;

static unsigned weight(const evidence *seen, ol_addr value)
{
    return ol_is_among(value, seen->registers) ? IN_REGISTER
           : ol_is_among(value, seen->slots)   ? IN_SLOT
                                               : 0;
}

static void find_runs(ol_model *model, const ol_loads *loads, evidence *seen)
{
    ol_addresses pairs = {0};
    ol_addresses sources[] = {seen->registers, seen->slots};
    for (size_t i = 0; i < OL_COUNT(sources); i++)
        OL_EACH (value, sources[i])
            if (ol_may_point_at_pair(model, value)) {
                OL_PUSH(model->arena, pairs, value - value % OL_PAIR_SIZE);
                ol_want(model->reader, value, sizeof(uint64_t));
            }
    OL_SORT(pairs, ol_compare_u64);
    ol_range last = {0};
    OL_EACH (pair, pairs) {
        if (pair == last.start)
            continue;
        if (ol_range_holds(last, pair)) {
            OL_PUSH(model->arena, seen->inner_pointers, pair);
            continue;
        }
        ol_run run = ol_read_run(model, loads, pair);
        if (run.loads.count) {
            OL_PUSH(model->arena, seen->runs, run);
            last = (ol_range){pair, run.first + run.loads.count * OL_PAIR_SIZE - pair};
        }
    }
}

static ol_load_list loads_from(ol_run run, size_t index)
{
    return (ol_load_list){run.loads.items + index, run.loads.count - index, 0};
}

// The loop needs the class and its IMP after it has logged the call, so both tend to outlive it.
static unsigned score(const evidence *seen, ol_run run, size_t index)
{
    const ol_load *load = run.loads.items[index];
    if (load->category && index > 0)
        return 0; // those before the running one have been crossed off
    bool is_cursor =
        load->category || ol_is_among(run.first + index * OL_PAIR_SIZE, seen->inner_pointers);
    return weight(seen, load->imp) + weight(seen, ol_load_subject(load)) +
           (load->imp == seen->callee ? IN_REGISTER : 0) + (is_cursor ? IN_REGISTER : index == 0);
}

static void choose_running(const evidence *seen, ol_batch *batch)
{
    unsigned best = CONVINCING - 1;
    OL_EACH (run, seen->runs)
        for (size_t i = 0; i < run.loads.count; i++) {
            unsigned points = score(seen, run, i);
            ol_load *load = run.loads.items[i];
            if (points == best && load != batch->running)
                batch->running = NULL;
            if (points > best || (points == best && load == batch->running &&
                                  run.loads.count - i > batch->remainder.count)) {
                best = points;
                batch->running = load;
                batch->lead = (ol_load_list){run.loads.items + i, 1, 0};
                batch->remainder = loads_from(run, i + 1);
            }
        }
    if (!batch->running)
        batch->remainder.count = 0;
}

// Between calls, the pair that the loop has in hand may be just finished or about to start.
static void add_unsure(ol_model *model, const evidence *seen, ol_run run, ol_batch *batch)
{
    size_t first = SIZE_MAX, last = 0;
    for (size_t i = 0; i < run.loads.count && !run.loads.items[0]->category && !batch->in_call; i++)
        if (ol_is_among(run.loads.items[i]->imp, seen->registers) ||
            ol_is_among(run.first + i * OL_PAIR_SIZE, seen->inner_pointers)) {
            first = first < i ? first : i;
            last = i;
        }
    if (first == SIZE_MAX) {
        first = 0;
        last = run.loads.items[0]->category ? 0 : run.loads.count - 1;
    }
    for (size_t i = first; i <= last; i++)
        OL_PUSH(model->arena, batch->unsure, run.loads.items[i]);
    // With several runs in sight, all but one are stale, and there is no telling which. A list of
    // categories that was copied and freed looks like one that has not been started.
    bool may_be_stale = seen->runs.count > 1 ||
                        (run.loads.items[0]->category && !run.is_begun &&
                         !ol_is_among(ol_load_subject(run.loads.items[0]), seen->registers));
    for (size_t i = last + 1; may_be_stale && i < run.loads.count; i++)
        OL_PUSH(model->arena, batch->unsure, run.loads.items[i]);
    if (!may_be_stale) {
        batch->lead = (ol_load_list){run.loads.items, last + 1, 0};
        batch->remainder = loads_from(run, last + 1);
    }
}

ol_batch ol_find_batch(ol_model *model, const ol_loads *loads, const ol_thread *thread,
                       const ol_frame *entry)
{
    ol_batch batch = {0};
    evidence seen = {0};
    for (size_t level = 0; level < LOOP_DEPTH && level <= entry->depth && !batch.in_call; level++) {
        const ol_frame *frame = &thread->frames.items[entry->depth - level];
        if (frame->image != entry->image)
            break;
        OL_PUSH_ALL(model->arena, seen.registers, ol_frame_registers(model, frame));
        OL_PUSH_ALL(model->arena, seen.slots, ol_frame_slots(model, frame));
        batch.in_call = ol_frame_in_indirect_call(model, frame);
        if (batch.in_call)
            seen.callee = ol_frame_function(model, frame - 1).start;
    }
    find_runs(model, loads, &seen);
    if (batch.in_call)
        choose_running(&seen, &batch);
    if (!batch.running)
        OL_EACH (run, seen.runs)
            add_unsure(model, &seen, run, &batch);
    return batch;
}
