// Predictions: models made from files, for a launch that has not reached the runtime yet.
#pragma once

#include "command.h"

// The model of an executable, library or bundle, in the slice that --arch chooses. Its problems are
// printed only if it is made the request's model.
ol_model *ol_model_of_file(ol_request *request, const char *path);

// Whether ol_request_model() comes from files: by --file, before launch, or because the process is
// still inside dyld.
bool ol_is_prediction(ol_request *request);
// Whether it is the last of those.
bool ol_predicts_process(ol_request *request);
