#include "analysis/queues.h"

enum { SEARCH_LIMIT = 1 << 20 };

static ol_load *load_of_subject(ol_model *model, const ol_loads *loads, const uint8_t *pair)
{
    ol_addr subject = ol_pointer_in(model, pair);
    ol_load *load = ol_load_of(loads, subject);
    // A future class is on the heap, and a crossed-off category is 0, but the IMP is in the image.
    ol_addr imp = ol_pointer_in(model, pair + 8);
    ol_image *image = load ? NULL : ol_image_at(model, imp);
    if (image && !loads->is_examined[image->index] && ol_nonlazy_count(image) &&
        ol_range_holds(ol_image_section(image, "__text"), imp))
        OL_PUSH(model->arena, *loads->missed, image);
    return load;
}

static ol_load *load_in_pair(ol_model *model, const ol_loads *loads, const uint8_t *pair)
{
    ol_load *load = pair ? load_of_subject(model, loads, pair) : NULL;
    return load && load->imp == ol_pointer_in(model, pair + 8) ? load : NULL;
}

static bool is_crossed_off(ol_model *model, const ol_loads *loads, const uint8_t *pair)
{
    return pair && !ol_u64(pair) &&
           ol_map_get(&loads->category_imps, ol_pointer_in(model, pair + 8));
}

ol_run ol_read_run(ol_model *model, const ol_loads *loads, ol_addr address)
{
    ol_run run = {.first = address};
    for (size_t left = loads->all.count;
         left && is_crossed_off(model, loads, ol_read(model->reader, run.first, OL_PAIR_SIZE));
         left--)
        run.first += OL_PAIR_SIZE;
    bool is_category = run.is_begun = run.first != address;
    ol_map seen = {0};
    for (ol_addr at = run.first;; at += OL_PAIR_SIZE) {
        ol_load *load = load_in_pair(model, loads, ol_read(model->reader, at, OL_PAIR_SIZE));
        if (load && at == address)
            is_category = load->category;
        if (!load || is_category != (load->category != NULL) ||
            !ol_map_add(model->arena, &seen, ol_load_subject(load)))
            return run;
        OL_PUSH(model->arena, run.loads, load);
    }
}

bool ol_may_point_at_pair(ol_model *model, ol_addr value)
{
    return value >> 32 && value % 8 == 0 && !ol_image_at(model, value);
}

// False if libobjc lacks the symbols.
static bool read_queue(ol_model *model, const ol_loads *loads, const char *array_symbol,
                       const char *count_symbol, ol_queues *queues)
{
    uint64_t array, count;
    if (!ol_runtime_symbol(model, array_symbol) || !ol_runtime_symbol(model, count_symbol))
        return false;
    queues->is_incomplete |= !ol_runtime_variable(model, array_symbol, 8, &array);
    queues->is_incomplete |= !ol_runtime_variable(model, count_symbol, 4, &count);
    const uint8_t *pairs = ol_read(model->reader, array, count * OL_PAIR_SIZE);
    queues->is_incomplete |= array && count && !pairs;
    for (size_t i = 0; pairs && i < count; i++) {
        const uint8_t *pair = pairs + i * OL_PAIR_SIZE;
        ol_load *load = load_of_subject(model, loads, pair);
        if (load && load->category)
            OL_PUSH(model->arena, queues->categories, load);
        else if (load)
            OL_PUSH(model->arena, queues->classes, load);
        else // an unloaded image's entry has its first word cleared and keeps its IMP
            queues->is_incomplete |= ol_u64(pair) || !ol_u64(pair + 8);
    }
    return true;
}

static ol_addresses heap_pointers_in_libobjc(ol_model *model, ol_queues *queues)
{
    static const char *const sections[] = {"__bss", "__data", "__common"};
    const ol_image *libobjc = model->runtime->image;
    ol_addresses pointers = {0};
    OL_EACH (section, libobjc->macho.sections)
        for (size_t i = 0; i < OL_COUNT(sections); i++) {
            if (strcmp(section.name, sections[i]) != 0 || section.range.size > SEARCH_LIMIT)
                continue;
            size_t skipped = -section.range.start % 8;
            const uint8_t *bytes =
                ol_read(model->reader, section.range.start + libobjc->slide, section.range.size);
            queues->is_incomplete |= !bytes;
            for (size_t at = skipped; bytes && at + 8 <= section.range.size; at += 8) {
                ol_addr value = ol_u64(bytes + at);
                if (value == ol_strip(model->runtime, value) && ol_may_point_at_pair(model, value))
                    OL_PUSH(model->arena, pointers, value);
            }
        }
    return pointers;
}

static ol_queues search_for_queues(ol_model *model, const ol_loads *loads)
{
    ol_queues queues = {0};
    ol_addresses pointers = heap_pointers_in_libobjc(model, &queues);
    OL_EACH (pointer, pointers)
        ol_want(model->reader, pointer, OL_PAIR_SIZE);
    OL_EACH (pointer, pointers) {
        ol_run run = ol_read_run(model, loads, pointer);
        if (run.loads.count && run.first == pointer)
            *(run.loads.items[0]->category ? &queues.categories : &queues.classes) = run.loads;
    }
    return queues;
}

ol_queues ol_read_queues(ol_model *model, const ol_loads *loads)
{
    ol_queues queues = {.lengths_known = true};
    if (!read_queue(model, loads, "_ZL16loadable_classes", "_ZL21loadable_classes_used", &queues) ||
        !read_queue(model, loads, "_ZL19loadable_categories", "_ZL24loadable_categories_used",
                    &queues))
        return search_for_queues(model, loads);
    return queues;
}
