// The order in which load_images queues +load methods, given the order of the images.
#pragma once

#include "analysis/progress.h"

// Sets each load's `rank`, `scheduled_by`, `pulled_by`, `leads_its_image` and `is_approximate`.
void ol_rank_loads(ol_model *model, const ol_loads *loads, ol_progress progress);
