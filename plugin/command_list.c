#include "command.h"

#define COMMANDS(X) \
    X(list)         \
    X(class)        \
    X(object)       \
    X(categories)   \
    X(images)       \
    X(runtime)      \
    X(why)          \
    X(method)       \
    X(check)        \
    X(diff)         \
    X(break)        \
    X(next)         \
    X(trace)

#define DECLARE(name) extern const ol_command ol_##name##_command;
#define NAME(name) &ol_##name##_command,

COMMANDS(DECLARE)

const ol_command *ol_command_at(size_t index)
{
    static const ol_command *const commands[] = {COMMANDS(NAME)};
    return index < OL_COUNT(commands) ? commands[index] : NULL;
}

ol_command_description ol_describe_command(const ol_command *command)
{
    return (ol_command_description){command->name, command->summary, command->syntax,
                                    command->resumes};
}
