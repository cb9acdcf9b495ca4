// The model of one target at one moment. Each part is read when first asked for, and then kept;
// after the target has run, make a new model. Everything it returns lives in its arena.
#pragma once

#include "base/map.h"
#include "target/reader.h"

// Something that could not be read or made no sense. The rest of the answer stands.
typedef struct {
    const char *message;
    ol_addr address;
} ol_problem;

typedef struct {
    ol_arena *arena;
    ol_target *target;
    ol_reader *reader;
    OL_VECTOR(ol_problem) problems;
    ol_map problem_messages;
    const bool *focus; // see ol_focus_schedule()

    // Use the function of the same name, such as ol_images_of().
    struct ol_images *images;
    struct ol_twin *twins;
    struct ol_runtime *runtime;
    struct ol_classes *classes;
    struct ol_swizzles *swizzles;
    struct ol_stacks *stacks;
    struct ol_realizing *realizing;
    struct ol_schedule *schedule;
    struct ol_attachments *attachments;
    struct ol_definitions *definitions;
    struct ol_originals *originals;
    struct ol_owners *owners;
} ol_model;

// Like every function that takes a model, this is for use under ol_try().
ol_model *ol_model_create(ol_arena *arena, ol_target *target);

// A message is recorded once. Past OL_PROBLEM_LIMIT, one last entry says that there are more.
void ol_report(ol_model *model, ol_addr address, const char *format, ...) OL_PRINTF(3);
enum { OL_PROBLEM_LIMIT = 1000 };

ol_location ol_locate(ol_model *model, ol_addr address, bool with_source);
// The symbol that starts exactly there, or NULL.
const char *ol_symbol_starting_at(ol_model *model, ol_addr address);
