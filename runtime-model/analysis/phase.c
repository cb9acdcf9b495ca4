#include "analysis/phase.h"

const char *const ol_phase_names[] = {"not-launched", "before-objc", "mapping", "loading",
                                      "initializers", "launched",    "unknown"};

ol_launch_stage ol_find_launch_stage(ol_model *model, ol_activations activations)
{
    const ol_activation *launch = ol_launch_among(activations);
    if (!ol_runtime_started(model) || (launch && launch->activity == OL_IN_OBJC_INIT))
        return OL_LAUNCH_NOT_BEGUN;
    bool is_over =
        launch ? launch->activity == OL_IN_MAIN : ol_only_secondary_threads_remain(model);
    return is_over ? OL_LAUNCH_OVER : OL_LAUNCH_UNDER_WAY;
}

void ol_find_phase(ol_model *model, ol_launch_stage stage, ol_schedule *schedule)
{
    ol_activations activations = schedule->activations;
    if (model->target->kind == OL_TARGET_FILES)
        schedule->phase = OL_PHASE_NOT_LAUNCHED;
    else if (stage == OL_LAUNCH_UNDER_WAY)
        schedule->phase = ol_launch_among(activations) ? OL_PHASE_INITIALIZERS : OL_PHASE_UNKNOWN;
    else
        schedule->phase = stage == OL_LAUNCH_OVER ? OL_PHASE_LAUNCHED : OL_PHASE_BEFORE_OBJC;
    for (size_t i = 0; i < activations.count; i++) {
        const ol_activation *activation = &activations.items[i];
        if (activation->activity == OL_IN_MAP_IMAGES) {
            schedule->phase = OL_PHASE_MAPPING;
            schedule->current = activation;
        } else if (activation->activity == OL_IN_LOAD_IMAGES &&
                   (!schedule->drain || schedule->drain == activation)) {
            schedule->phase = OL_PHASE_LOADING;
            schedule->current = activation;
        } else if (activation->activity == OL_IN_CONSTRUCTOR &&
                   schedule->phase == OL_PHASE_INITIALIZERS) {
            schedule->current = activation;
        }
    }
}
