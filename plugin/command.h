// What a command is, and what it is given. To add one, define an ol_command in a file of commands/
// and name it in command_list.c.
#pragma once

#include "dyld/images.h"
#include "host.h"
#include "output/grid.h"
#include "output/json.h"

typedef struct {
    const char *name;
    const char *argument; // its name in the help; NULL for a flag
    const char *help;
} ol_option;

typedef struct {
    const char *option, *value;
} ol_given_option;

typedef struct {
    ol_arena *arena;
    ol_host *host;
    const ol_command *command;
    OL_VECTOR(ol_given_option) options;
    ol_strings operands;
    ol_model *model; // use ol_request_model()
    ol_status status;
} ol_request;

struct ol_command {
    const char *name, *summary;
    const char *syntax;
    const char *const *details;  // paragraphs of help, ending with NULL
    const char *const *examples; // likewise
    const ol_option *options;    // ending with one that has no name; NULL if it has none
    size_t least_operands, most_operands;
    bool has_image_filter; // takes --image and --all
    bool needs_debugger;   // cannot answer from files
    bool resumes;          // the process; an empty line at the prompt repeats such a command

    // Builds the answer once, or calls ol_fail(). The other two only render it.
    void *(*answer)(ol_request *request);
    void (*print_text)(ol_request *request, const void *answer, ol_text *out);
    void (*print_json)(ol_request *request, const void *answer, ol_json *json); // the members
};

bool ol_given(const ol_request *request, const char *option);
// The last one given, or NULL.
const char *ol_value(const ol_request *request, const char *option);
ol_strings ol_values(const ol_request *request, const char *option);

static inline const char *ol_operand(const ol_request *request, size_t index)
{
    return index < request->operands.count ? request->operands.items[index] : NULL;
}

// The model of what the command is about. Fails if there is nothing to look at.
ol_model *ol_request_model(ol_request *request);
// The address to show the user for one in the model; 0 if it has none.
ol_addr ol_shown_address(ol_request *request, ol_addr address);
