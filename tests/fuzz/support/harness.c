#include "harness.h"

#include <jansson.h>
#include <locale.h>
#include <sanitizer/allocator_interface.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <wchar.h>

// For one input, under the sanitizers. The time is the processor's, which a busy machine spares.
enum { SECONDS_LIMIT = 3, MEMORY_LIMIT = 256 << 20 };

static size_t memory_before;

void breach(const char *rule, const char *detail)
{
    fprintf(stderr, "breach: %s\n%.2000s\n", rule, detail);
    abort();
}

ol_arena *lasting_arena(void)
{
    static ol_arena *arena;
    return arena = arena ? arena : ol_arena_create();
}

static void on_overtime(int signal)
{
    (void)signal;
    abort();
}

static void set_timer(time_t seconds)
{
    signal(SIGVTALRM, on_overtime);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void start_budget(void)
{
    memory_before = __sanitizer_get_current_allocated_bytes();
    set_timer(SECONDS_LIMIT);
}

// Call it while the arena still has everything.
static void end_budget(void)
{
    set_timer(0);
    REQUIRE(__sanitizer_get_current_allocated_bytes() < memory_before + MEMORY_LIMIT);
}

typedef struct {
    void (*work)(ol_arena *, const uint8_t *, size_t);
    ol_arena *arena;
    const uint8_t *data;
    size_t size;
} job;

static void call(void *context)
{
    job *it = context;
    it->work(it->arena, it->data, it->size);
}

void run_within_budget(void (*work)(ol_arena *, const uint8_t *, size_t), const uint8_t *data,
                       size_t size)
{
    job it = {work, ol_arena_create(), data, size};
    start_budget();
    const char *failure = ol_try(it.arena, call, &it);
    REQUIRE(!failure || (*failure && !strstr(failure, "out of memory")));
    end_budget();
    ol_arena_destroy(it.arena);
}

static size_t style_length(const char *text)
{
    size_t digits = ol_starts_with(text, "\033[") ? strspn(text + 2, "0123456789") : 0;
    return digits && text[2 + digits] == 'm' ? digits + 3 : 0;
}

// The C library decodes, so that the product's own decoder is not its judge.
void require_text(const char *text, bool color)
{
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(utf8);
    for (size_t size; *text; text += size) {
        size = (*text >= ' ' && *text <= '~') || *text == '\n' ? 1 : color ? style_length(text) : 0;
        if (size)
            continue;
        wchar_t character;
        size = mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
        if (size > 4 || character < 0xa0 || character > 0x10ffff || character == 0x202e)
            breach("the text is printable", text);
    }
    uselocale(usual);
}

void require_json(const char *text)
{
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!json_is_object(root))
        breach(error.text, text);
    json_decref(root);
    require_text(text, false);
}

const ol_command *command_named(const char *name)
{
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)) && strcmp(command->name, name) != 0;)
        i++;
    return command;
}

static void note_reply(checked_host *host, const char *text)
{
    end_budget();
    host->replies++;
    for (host->output_hash = 0; *text; text++)
        host->output_hash = host->output_hash * 1000003 + (uint8_t)*text;
}

static void print(ol_host *self, const char *text)
{
    checked_host *host = (checked_host *)self;
    note_reply(host, text);
    if (host->expects_json || ol_starts_with(text, "{\n"))
        require_json(text);
    else
        require_text(text, self->color);
}

static void print_error(ol_host *self, const char *message)
{
    checked_host *host = (checked_host *)self;
    note_reply(host, message);
    REQUIRE(*message && !strchr(message, '\n'));
    require_text(message, false);
    snprintf(host->error, sizeof host->error, "%s", message);
}

checked_host host_in_state(ol_host_state state, uint8_t style)
{
    static const size_t widths[] = {0, 1, 40, 100};
    return (checked_host){.host = {.state = state,
                                   .color = style & 1,
                                   .width = widths[style / 2 % OL_COUNT(widths)],
                                   .print = print,
                                   .print_error = print_error}};
}

ol_status run_checked(checked_host *host, const char *const *words)
{
    host->replies = 0;
    host->error[0] = '\0';
    start_budget();
    ol_status status = ol_run_command(command_named(words[0]), words + 1, &host->host);
    REQUIRE(host->replies == 1 && (status == OL_ERROR) == (host->error[0] != '\0'));
    return status;
}
