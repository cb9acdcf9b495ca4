#include "analysis/ranks.h"

#include "analysis/pulling.h"

typedef struct {
    ol_model *model;
    const ol_loads *loads;
    ol_map scheduled;
    ol_map has_outside_subclass, has_approximate_subclass;
    ol_class_list chain;
    size_t next_rank;
    bool class_leads, category_leads;
} ranking;

// Which image gets to schedule a superclass depends on their true order, which a dlopen() can hide.
static void find_shared_ancestors(ranking *state, const ol_step *step)
{
    ol_arena *arena = state->model->arena;
    ol_class_list listed = state->loads->nonlazy_classes[step->image->index];
    ol_add_pulled(arena, listed, &state->has_outside_subclass);
    if (step->is_approximate)
        ol_add_pulled(arena, listed, &state->has_approximate_subclass);
}

static void rank(ranking *state, const ol_step *step, ol_load *load)
{
    load->rank = state->next_rank++;
    load->scheduled_by = step->image;
    load->is_approximate = step->is_approximate;
}

static void schedule_class(ranking *state, const ol_step *step, ol_class *listed)
{
    ol_arena *arena = state->model->arena;
    for (ol_class *cls = listed; cls && ol_map_add(arena, &state->scheduled, cls->address);
         cls = cls->superclass)
        OL_PUSH(arena, state->chain, cls);
    while (state->chain.count) {
        const ol_class *cls = state->chain.items[--state->chain.count];
        ol_load *load = ol_load_of(state->loads, cls->address);
        if (!load)
            continue;
        rank(state, step, load);
        load->pulled_by = cls == listed ? NULL : listed;
        load->is_approximate |=
            step->follows_code && ol_map_get(&state->has_approximate_subclass, cls->address);
        load->leads_its_image = state->class_leads;
        state->class_leads &=
            cls->is_disabled || ol_map_get(&state->has_outside_subclass, cls->address);
    }
}

void ol_rank_loads(ol_model *model, const ol_loads *loads, ol_progress progress)
{
    ranking state = {.model = model, .loads = loads};
    OL_EACH (step, progress.steps)
        find_shared_ancestors(&state, step);
    OL_EACH (step, progress.steps) {
        state.class_leads = state.category_leads = true;
        OL_EACH (cls, loads->nonlazy_classes[step->image->index])
            schedule_class(&state, step, cls);
        OL_EACH (category, loads->nonlazy_categories[step->image->index]) {
            ol_load *load = ol_load_of(loads, category->address);
            if (!load)
                continue;
            rank(&state, step, load);
            load->leads_its_image = state.category_leads;
            state.category_leads &= ol_category_is_ignored(category);
        }
    }
}
