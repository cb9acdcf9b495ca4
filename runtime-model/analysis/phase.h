// How far the launch has come, as the stacks tell it.
#pragma once

#include "analysis/schedule.h"

ol_launch_stage ol_find_launch_stage(ol_model *model, ol_activations activations);
// Sets the schedule's `phase` and `current`, from its activations and its drain.
void ol_find_phase(ol_model *model, ol_launch_stage stage, ol_schedule *schedule);
