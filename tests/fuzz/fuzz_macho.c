// A Mach-O file, through each command that can answer from files.
#include "files/files.h"
#include "options.h"
#include "support/harness.h"

enum { WINDOW = 16 };

static const char *const COMMANDS[][4] = {
    {"list", "--all"}, {"categories"},    {"images"},       {"check"},
    {"class", "Base"}, {"class", "Lazy"}, {"why", "Child"}, {"method", "-[Lazy ring]"},
};

static void answer(void *context)
{
    ol_request *request = context;
    const void *result = request->command->answer(request);
    ol_buffer text = {.arena = request->arena}, json = text;
    request->command->print_text(request, result, &(ol_text){.buffer = &text, .width = 80});
    require_text(text.text, false);
    ol_json writer = {.buffer = &json};
    ol_json_begin_object(&writer, NULL);
    request->command->print_json(request, result, &writer);
    ol_json_end_object(&writer);
    require_json(json.text);
}

// ol_run_command() would map the file, and AddressSanitizer does not see the end of a mapping.
static void predict(ol_arena *arena, const uint8_t *data, size_t size)
{
    ol_model *model = ol_model_of_bytes(arena, data, size);
    checked_host host = host_in_state(OL_HOST_SHELL, 0);
    for (size_t i = 0; i < OL_COUNT(COMMANDS); i++) {
        ol_request request = {.arena = arena,
                              .host = &host.host,
                              .command = command_named(COMMANDS[i][0]),
                              .model = model};
        ol_parse_words(&request, COMMANDS[i] + 1);
        const char *failure = ol_try(arena, answer, &request);
        REQUIRE(!failure || !strstr(failure, "out of memory"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_within_budget(predict, data, size);
    return 0;
}

static size_t busy_offset(const uint8_t *data, size_t size, unsigned *seed)
{
    size_t at = 0;
    for (int tries = 0; tries < 200 && (!tries || !data[at]); tries++)
        at = (size_t)rand_r(seed) % (size - WINDOW);
    return at & ~7UL;
}

// A file is mostly padding, and an insertion spoils every offset after it.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    unsigned how = seed % 32;
    if (size <= WINDOW || how == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    uint8_t *place = data + busy_offset(data, size, &seed);
    // Copying the low half of a pointer keeps its place in a chain of fixups.
    if (how < 8)
        memmove(place, data + busy_offset(data, size, &seed), 4);
    else
        LLVMFuzzerMutate(place, WINDOW >> how % 3, WINDOW >> how % 3);
    return size;
}
