// Takes a command from its words to its output.
#include "base/clock.h"
#include "help.h"
#include "options.h"
#include "output/file.h"

#include <stdio.h>

enum { PROBLEMS_SHOWN = 10, HELP_WIDTH = 79 };

typedef struct {
    ol_request request;
    const char *const *words;
    ol_buffer output;
    const char *error;
    uint64_t started_at, seconds_shown;
} job;

static ol_text text_for(job *work, bool is_terminal)
{
    const ol_host *host = work->request.host;
    return (ol_text){&work->output, is_terminal && host->color,
                     is_terminal && host->width ? host->width : SIZE_MAX, 0};
}

static void print_json(job *work, const void *answer)
{
    ol_request *request = &work->request;
    ol_json json = {.buffer = &work->output};
    ol_json_begin_object(&json, NULL);
    ol_json_count(&json, "schema", OL_JSON_SCHEMA);
    request->command->print_json(request, answer, &json);
    ol_json_begin_array(&json, "problems");
    for (size_t i = 0; request->model && i < request->model->problems.count; i++) {
        ol_problem problem = request->model->problems.items[i];
        ol_json_begin_object(&json, NULL);
        ol_json_string(&json, "message", problem.message);
        ol_json_address(&json, "address", ol_shown_address(request, problem.address));
        ol_json_end_object(&json);
    }
    ol_json_end_array(&json);
    ol_json_end_object(&json);
}

static void print_text(job *work, const void *answer, bool is_terminal)
{
    ol_request *request = &work->request;
    ol_text out = text_for(work, is_terminal);
    request->command->print_text(request, answer, &out);
    size_t count = request->model ? request->model->problems.count : 0;
    if (count)
        ol_end_line(&out);
    for (size_t i = 0; i < count; i++) {
        if (i == PROBLEMS_SHOWN && is_terminal) {
            ol_paragraph(&out, OL_YELLOW, 0, "%zu more problems (--json or --output lists them)",
                         count - i);
            break;
        }
        ol_put(&out, OL_YELLOW, "problem:");
        ol_paragraph(&out, OL_PLAIN, out.column + 1, "%s",
                     request->model->problems.items[i].message);
    }
}

static void pulse(void *context)
{
    job *work = context;
    ol_host *host = work->request.host;
    if (host->is_cancelled && host->is_cancelled(host))
        ol_fail(work->request.arena, "interrupted");
    uint64_t seconds = (ol_now() - work->started_at) / 1000000000;
    if (seconds == work->seconds_shown || !host->print_progress)
        return;
    work->seconds_shown = seconds;
    char line[128];
    const ol_model *model = work->request.model;
    snprintf(line, sizeof line, "objcload: %" PRIu64 " s, %zu MB read so far; Ctrl-C stops it\n",
             seconds, model ? ol_bytes_read(model->reader) / 1000000 : 0);
    host->print_progress(host, line);
}

static void carry_out(void *context)
{
    job *work = context;
    ol_request *request = &work->request;
    ol_append(&work->output, "", 0);
    ol_parse_words(request, work->words);
    if (ol_given(request, "help")) {
        ol_text out = text_for(work, true);
        out.width = out.width == SIZE_MAX ? HELP_WIDTH : out.width;
        ol_print_help(request->arena, request->command, &out);
        return;
    }
    work->started_at = ol_now();
    if (!request->command->resumes) // the time would be the target's
        ol_arena_watch(request->arena, pulse, work);
    const char *path = ol_value(request, "output");
    const void *answer = request->command->answer(request);
    if (ol_given(request, "json"))
        print_json(work, answer);
    else
        print_text(work, answer, !path);
    if (path) {
        ol_save(&work->output, path);
        work->output.text[0] = '\0';
    }
}

static void describe(void *context)
{
    job *work = context;
    ol_text out = {&work->output, false, HELP_WIDTH, 0};
    ol_print_details(work->request.arena, work->request.command, &out);
}

// A message may quote a name from the target.
static void escape_error(void *context)
{
    job *work = context;
    work->output = (ol_buffer){.arena = work->request.arena};
    ol_append(&work->output, "", 0);
    ol_put(&(ol_text){.buffer = &work->output}, OL_PLAIN, work->error);
}

static ol_status run(void (*step)(void *), const ol_command *command, const char *const *words,
                     ol_host *host)
{
    ol_arena *arena = ol_arena_create();
    job work = {
        {.arena = arena, .host = host, .command = command}, words, {.arena = arena}, NULL, 0, 0};
    work.error = arena ? ol_try(arena, step, &work) : "";
    if (arena)
        ol_arena_watch(arena, NULL, NULL);
    bool has_text = !work.error || (arena && !ol_try(arena, escape_error, &work));
    char *text = has_text ? ol_detach_text(&work.output) : NULL;
    ol_arena_destroy(arena); // first, since the host will copy the text
    (work.error ? host->print_error : host->print)(host, text ? text : "out of memory");
    free(text);
    return work.error ? OL_ERROR : work.request.status;
}

ol_status ol_run_command(const ol_command *command, const char *const *words, ol_host *host)
{
    return run(carry_out, command, words, host);
}

void ol_print_command_details(const ol_command *command, ol_host *host)
{
    run(describe, command, NULL, host);
}
