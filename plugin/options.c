#include "options.h"

#include "suggest.h"

#include <getopt.h>
#include <pthread.h>

enum { FIRST_OPTION_CODE = 256, OPERAND_CODE = 1, WORD_LIMIT = 4096 };

static const ol_option FILTER_OPTIONS[] = {
    {"image", "NAME", "Only this image, even a system one. NAME may be a glob. Repeatable."},
    {"all", NULL, "Include system images."},
    {0},
};
static const ol_option FILE_OPTIONS[] = {
    {"file", "PATH", "Predict the launch of this executable, dylib, .app, .framework or .xctest."},
    {"arch", "ARCH", "The slice of a fat file: arm64, arm64e or x86_64."},
    {0},
};
static const ol_option OUTPUT_OPTIONS[] = {
    {"json", NULL, "Print one JSON object."},
    {"output", "FILE", "Write to FILE."},
    {"help", NULL, "Show this help."},
    {0},
};

ol_options ol_options_of(ol_arena *arena, const ol_command *command)
{
    const ol_option *groups[] = {command->options,
                                 command->has_image_filter ? FILTER_OPTIONS : NULL,
                                 command->needs_debugger ? NULL : FILE_OPTIONS, OUTPUT_OPTIONS};
    ol_options options = {0};
    for (size_t i = 0; i < OL_COUNT(groups); i++)
        for (const ol_option *option = groups[i]; option && option->name; option++)
            OL_PUSH(arena, options, *option);
    return options;
}

static bool opens_method(const char *word)
{
    return (*word == '-' || *word == '+') && word[1] == '[';
}

// An unquoted "-[Foo bar:]" arrives as two words, and looks like an option. It is rejoined, behind
// a space that hides the dash from getopt.
static ol_strings rejoin_methods(ol_arena *arena, const char *const *words)
{
    ol_strings joined = {0};
    OL_PUSH(arena, joined, "objcload");
    for (; words && *words; words++) {
        const char *word = *words;
        if (opens_method(word) && !strchr(word, ']') && words[1])
            word = ol_format(arena, "%s %s", word, *++words);
        OL_PUSH(arena, joined, opens_method(word) ? ol_format(arena, " %s", word) : word);
        if (joined.count > WORD_LIMIT)
            ol_fail(arena, "the command has more than %d words", WORD_LIMIT);
    }
    return joined;
}

typedef struct {
    int code, option; // getopt's result, and its optopt
    const char *word, *value;
} token;

// getopt keeps its state in globals, and two debuggers may share a process. Nothing here can fail,
// so the lock is always released. Returns how many tokens there are.
static size_t scan(ol_strings words, const struct option *table, token *tokens)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    size_t count = 0;
    pthread_mutex_lock(&lock);
    optind = 0;
    for (int code = 0; code != '?' && code != ':';) {
        const char *word = (size_t)optind < words.count ? words.items[optind ? optind : 1] : NULL;
        code = getopt_long((int)words.count, (char *const *)words.items, "-:h", table, NULL);
        if (code == -1) {
            while ((size_t)optind < words.count) // after "--"
                tokens[count++] = (token){OPERAND_CODE, 0, NULL, words.items[optind++]};
            break;
        }
        tokens[count++] = (token){code, optopt, word, optarg};
        if (code == 'h')
            break;
    }
    pthread_mutex_unlock(&lock);
    return count;
}

static _Noreturn void reject(ol_request *request, ol_options options, token bad)
{
    ol_arena *arena = request->arena;
    if (bad.option >= FIRST_OPTION_CODE) {
        ol_option option = options.items[bad.option - FIRST_OPTION_CODE];
        if (option.argument)
            ol_fail(arena, "--%s needs a value: --%s %s", option.name, option.name,
                    option.argument);
        ol_fail(arena, "--%s takes no value", option.name);
    }
    ol_strings names = {0};
    OL_EACH (option, options)
        OL_PUSH(arena, names, ol_format(arena, "--%s", option.name));
    const char *typed = bad.word ? ol_copy_text(arena, bad.word, strcspn(bad.word, "=")) : "";
    const char *hint = ol_did_you_mean(arena, typed, names);
    ol_fail(arena, "%s has no option %s%s", request->command->name, typed,
            *hint ? hint : ol_format(arena, "; see 'objcload %s --help'", request->command->name));
}

void ol_parse_words(ol_request *request, const char *const *words)
{
    ol_arena *arena = request->arena;
    const ol_command *command = request->command;
    ol_options options = ol_options_of(arena, command);
    struct option *table = ol_alloc(arena, options.count + 1, sizeof *table);
    for (size_t i = 0; i < options.count; i++)
        table[i] = (struct option){options.items[i].name,
                                   options.items[i].argument ? required_argument : no_argument,
                                   NULL, FIRST_OPTION_CODE + (int)i};

    ol_strings joined = rejoin_methods(arena, words);
    OL_RESERVE(arena, joined, joined.count + 1);
    token *tokens = ol_alloc(arena, joined.count, sizeof *tokens);
    for (size_t i = 0, count = scan(joined, table, tokens); i < count; i++) {
        token next = tokens[i];
        if (next.value && *next.value == ' ' && opens_method(next.value + 1))
            next.value++;
        if (next.code == OPERAND_CODE)
            OL_PUSH(arena, request->operands, next.value);
        else if (next.code == 'h')
            OL_PUSH(arena, request->options, {"help", NULL});
        else if (next.code >= FIRST_OPTION_CODE)
            OL_PUSH(arena, request->options,
                    {options.items[next.code - FIRST_OPTION_CODE].name, next.value});
        else
            reject(request, options, next);
    }

    if (ol_given(request, "help"))
        return;
    if (request->operands.count > command->most_operands)
        ol_fail(arena, "unexpected argument '%s'; usage: %s",
                request->operands.items[command->most_operands], command->syntax);
    if (request->operands.count < command->least_operands)
        ol_fail(arena, "an argument is missing; usage: %s", command->syntax);
}

ol_strings ol_values(const ol_request *request, const char *option)
{
    ol_strings values = {0};
    OL_EACH (given, request->options)
        if (strcmp(given.option, option) == 0)
            OL_PUSH(request->arena, values, given.value);
    return values;
}

bool ol_given(const ol_request *request, const char *option)
{
    return ol_values(request, option).count;
}

const char *ol_value(const ol_request *request, const char *option)
{
    ol_strings values = ol_values(request, option);
    return values.count ? values.items[values.count - 1] : NULL;
}
