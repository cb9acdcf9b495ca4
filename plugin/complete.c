// What an operand or an option's value can be is told by its name in the help, so a new command
// needs nothing here.
#include "complete.h"

#include "analysis/class_state.h"
#include "analysis/definitions.h"
#include "analysis/schedule.h"
#include "base/clock.h"
#include "diff/changes.h"
#include "filter.h"
#include "objc/class_table.h"
#include "options.h"
#include "output/file.h"

#include <glob.h>

enum { TIME_LIMIT = 500 * 1000 * 1000 }; // in nanoseconds

typedef struct {
    ol_request request;
    const char *const *words;
    const char *typed; // the last of them, as far as the cursor
    const char *lead;  // what each candidate is to start with, such as "-["
    ol_strings candidates;
    ol_buffer output;
} completion;

static void offer(completion *work, const char *name)
{
    // LLDB would evaluate a name in backticks.
    if (!name || strchr(name, '`'))
        return;
    const char *word = ol_format(work->request.arena, "%s%s", work->lead, name);
    if (ol_starts_with(word, work->typed))
        OL_PUSH(work->request.arena, work->candidates, word);
}

static void offer_all(completion *work, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        offer(work, names[i]);
}

static ol_strings split(ol_arena *arena, const char *text, const char *separators)
{
    ol_strings parts = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        OL_PUSH(arena, parts, ol_copy_text(arena, text, length));
        text += length;
    }
    return parts;
}

// Not those of system images, which are too many to read at a key press.
static ol_class_list shown_classes(ol_request *request)
{
    ol_image_list images = ol_filter_of(request, NULL).images;
    return ol_classes_of_images(request->model, images);
}

static void offer_classes(completion *work)
{
    ol_class_list classes = shown_classes(&work->request);
    OL_EACH (cls, classes)
        offer(work, cls->name);
}

static void offer_loads(completion *work)
{
    ol_filter filter = ol_filter_of(&work->request, NULL);
    ol_load_list loads = ol_find_loads(work->request.model)->all;
    OL_EACH (load, loads)
        if (ol_shows_image(&filter, load->image))
            offer(work, ol_load_label(work->request.arena, load));
}

static void offer_receivers(completion *work)
{
    work->lead = *work->typed == '+' ? "+[" : "-[";
    offer_classes(work);
}

// `receiver` is "-[Foo".
static void offer_selectors(completion *work, const char *receiver)
{
    ol_request *request = &work->request;
    ol_class_list classes = shown_classes(request);
    OL_EACH (named, classes) {
        if (!named->name || strcmp(named->name, receiver + 2) != 0)
            continue;
        for (const ol_class *cls = named; cls; cls = cls->superclass)
            OL_EACH (method, ol_methods_of(request->model, cls, *receiver == '+')->all)
                if (method->selector)
                    offer(work, ol_format(request->arena, "%s]", method->selector));
    }
}

static void offer_images(completion *work)
{
    OL_EACH (image, ol_images_of(ol_request_model(&work->request))->all)
        offer(work, image->name);
}

static void release_matches(void *matches)
{
    globfree(matches);
}

static void offer_paths(completion *work)
{
    ol_arena *arena = work->request.arena;
    const char *start = ol_expand_home(arena, work->typed);
    glob_t *matches = OL_NEW(arena, glob_t);
    ol_arena_defer(arena, release_matches, matches);
    if (strpbrk(start, "*?[\\") || glob(ol_format(arena, "%s*", start), GLOB_MARK, NULL, matches))
        return;
    for (size_t i = 0; i < matches->gl_pathc; i++)
        offer(work, ol_format(arena, "%s%s", work->typed, matches->gl_pathv[i] + strlen(start)));
}

static void offer_states(completion *work)
{
    offer_all(work, ol_load_state_names, OL_LOAD_STATE_COUNT);
    offer_all(work, ol_class_state_names, OL_CLASS_STATE_COUNT);
}

static void offer_kinds(completion *work)
{
    offer_all(work, ol_change_kind_names, OL_CHANGE_KIND_COUNT);
}

static void offer_architectures(completion *work)
{
    static const char *const names[] = {"arm64", "arm64e", "x86_64"};
    offer_all(work, names, OL_COUNT(names));
}

static void offer_for(completion *work, const char *placeholder)
{
    static const struct {
        const char *placeholder;
        void (*offer)(completion *);
    } SOURCES[] = {
        {"[GLOB]", offer_classes}, {"NAME|ADDRESS", offer_classes}, {"-[CLASS", offer_receivers},
        {"LOAD", offer_loads},     {"[LOAD]", offer_loads},         {"NAME", offer_images},
        {"STATE", offer_states},   {"KIND", offer_kinds},           {"ARCH", offer_architectures},
        {"PATH", offer_paths},     {"FILE", offer_paths},           {"[OLD", offer_paths},
        {"[NEW]]", offer_paths},
    };
    for (size_t i = 0; i < OL_COUNT(SOURCES); i++)
        if (strcmp(placeholder, SOURCES[i].placeholder) == 0)
            SOURCES[i].offer(work);
    ol_strings choices = split(work->request.arena, placeholder, "[|]");
    OL_EACH (choice, choices)
        if (*choice >= 'a' && *choice <= 'z') // a word to be typed as it is
            offer(work, choice);
}

// NULL past the last operand.
static const char *operand_placeholder(ol_request *request, size_t index)
{
    ol_strings words = split(request->arena, request->command->syntax, " ");
    for (size_t i = 2; i < words.count; i++) // after "objcload NAME"
        if (strcmp(words.items[i], "[OPTIONS]") != 0 && index-- == 0)
            return words.items[i];
    return NULL;
}

static const ol_option *option_named(ol_options options, const char *word, size_t length)
{
    for (size_t i = 0; ol_starts_with(word, "--") && i < options.count; i++)
        if (strlen(options.items[i].name) == length - 2 &&
            ol_starts_with(word + 2, options.items[i].name))
            return &options.items[i];
    return NULL;
}

// Fills in the request, so that --file and --image count. Unlike the command's own parser, this
// takes a line that is unfinished. Returns the option that still needs its value, if any.
static const ol_option *read_words(completion *work, ol_options options)
{
    ol_request *request = &work->request;
    const ol_option *open = NULL;
    for (const char *const *rest = work->words; rest[1]; rest++) {
        const char *word = *rest;
        size_t length = strcspn(word, "=");
        const ol_option *option = option_named(options, word, length);
        if (open) {
            OL_PUSH(request->arena, request->options, {open->name, word});
            open = NULL;
        } else if (option && word[length]) {
            OL_PUSH(request->arena, request->options, {option->name, word + length + 1});
        } else if (option && option->argument) {
            open = option;
        } else if (!ol_starts_with(word, "--")) {
            OL_PUSH(request->arena, request->operands, word);
        }
    }
    return open;
}

static void find_candidates(completion *work)
{
    ol_request *request = &work->request;
    ol_options options = ol_options_of(request->arena, request->command);
    const ol_option *open = read_words(work, options);
    size_t count = request->operands.count;
    const char *last = count ? request->operands.items[count - 1] : "";
    const char *placeholder = open ? open->argument : operand_placeholder(request, count);
    if (!open && *work->typed == '-' && work->typed[1] != '[') {
        work->lead = "--";
        OL_EACH (option, options)
            offer(work, option.name);
    } else if (!open && *last && last[1] == '[' && !strchr(last, ']')) {
        offer_selectors(work, last);
    } else if (placeholder) {
        offer_for(work, placeholder);
    }
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void complete(void *context)
{
    completion *work = context;
    find_candidates(work);

    OL_SORT(work->candidates, compare_words);
    ol_text out = {.buffer = &work->output};
    const char *previous = "";
    OL_EACH (candidate, work->candidates) {
        if (strcmp(candidate, previous) != 0) {
            ol_put(&out, OL_PLAIN, candidate);
            ol_end_line(&out);
        }
        previous = candidate;
    }
}

// The target's own operations, except that it counts as interrupted once the time is up.
typedef struct {
    ol_target_operations operations;
    uint64_t deadline;
} hurried_operations;

static bool is_overdue(ol_target *target)
{
    return ol_now() > ((const hurried_operations *)target->operations)->deadline;
}

void ol_complete(const ol_command *command, const char *const *words, ol_host *host)
{
    const ol_target_operations *own = host->process ? host->process->operations : NULL;
    hurried_operations hurried = {.deadline = ol_now() + TIME_LIMIT};
    if (own) {
        hurried.operations = *own;
        hurried.operations.interrupted = is_overdue;
        host->process->operations = &hurried.operations;
    }
    ol_arena *arena = ol_arena_create();
    completion work = {.request = {.arena = arena, .host = host, .command = command},
                       .words = words,
                       .lead = "",
                       .output = {.arena = arena}};
    while (*words)
        work.typed = *words++;
    bool found = arena && work.typed && !ol_try(arena, complete, &work) && work.output.size;
    host->print(host, found ? work.output.text : "");
    ol_arena_destroy(arena);
    if (own)
        host->process->operations = own;
}
