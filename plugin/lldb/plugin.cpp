// Registers the commands with LLDB, and passes each call on to the C core.
#include "complete.h"
#include "lldb/debugger_host.h"

using namespace lldb;

namespace
{

// Prints straight into a command's result, since a table runs to megabytes.
struct CommandHost : DebuggerHost {
    SBCommandReturnObject &result;

    CommandHost(Session &shared, SBDebugger owner, SBCommandReturnObject &destination)
        : DebuggerHost(shared, owner, owner.GetSelectedTarget()), result(destination)
    {
        print = [](ol_host *self, const char *text) {
            auto *host = static_cast<CommandHost *>(self);
            host->result.AppendMessage(host->shown_stop.c_str());
            host->result.AppendMessage(text);
        };
    }
};

class Command : public SBCommandPluginInterface
{
public:
    Command(const ol_command *command, std::shared_ptr<Session> session)
        : command_(command), session_(std::move(session))
    {
    }

    bool DoExecute(SBDebugger debugger, char **words, SBCommandReturnObject &result) override
    {
        CommandHost host(*session_, debugger, result);
        if (ol_run_command(command_, words, &host) == OL_ERROR) {
            result.SetError(host.error.c_str());
            return false;
        }
        result.SetStatus(eReturnStatusSuccessFinishResult);
        return true;
    }

    std::string complete(SBDebugger debugger, const char *const *words)
    {
        DebuggerHost host(*session_, debugger, debugger.GetSelectedTarget());
        ol_complete(command_, words, &host);
        return host.output;
    }

private:
    const ol_command *command_;
    std::shared_ptr<Session> session_;
};

bool is_registered(SBCommandInterpreter &interpreter)
{
    SBCommandReturnObject resolved;
    interpreter.ResolveCommand("objcload list", resolved);
    return resolved.Succeeded();
}

// Offers a command to the Python loader, which is to release it whether it takes it or not.
using Adopt = bool (*)(void *command, const char *name, const char *summary, const char *help,
                       bool repeats);

// Xcode may read ~/.lldbinit more than once.
bool register_commands(SBDebugger debugger, Adopt adopt)
{
    SBCommandInterpreter interpreter = debugger.GetCommandInterpreter();
    if (is_registered(interpreter))
        return true;
    auto session = std::make_shared<Session>();
    if (!session->core)
        return false;
    SBCommand group = interpreter.AddMultiwordCommand(
        "objcload", "Show the Objective-C runtime's classes and +load order, without running code "
                    "in the target.");
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)); i++) {
        ol_command_description about = ol_describe_command(command);
        Output help;
        ol_print_command_details(command, &help);
        // A Python command cannot set its own syntax line.
        std::string with_usage = std::string("\nUsage: ") + about.syntax + "\n" + help.output;
        if (adopt && adopt(new Command(command, session), about.name, about.summary,
                           with_usage.c_str(), about.repeats))
            continue;
        group
            .AddCommand(about.name, new Command(command, session), about.summary, about.syntax,
                        about.repeats ? nullptr : "")
            .SetHelpLong(help.output.c_str());
    }
    return group.IsValid();
}

} // namespace

#define EXPORTED __attribute__((visibility("default")))

namespace lldb
{

// What `plugin load` calls.
EXPORTED bool PluginInitialize(SBDebugger debugger);

// NOLINTNEXTLINE(performance-unnecessary-value-param): LLDB fixes the signature
bool PluginInitialize(SBDebugger debugger)
{
    return register_commands(debugger, nullptr);
}

} // namespace lldb

// What the Python loader calls. A `debugger` is an ID.
extern "C" {

EXPORTED bool objcload_register(int debugger, Adopt adopt)
{
    return register_commands(SBDebugger::FindDebuggerWithID(debugger), adopt);
}

EXPORTED void objcload_execute(void *command, int debugger, char **words,
                               SBCommandReturnObject *result)
{
    SBDebugger owner = SBDebugger::FindDebuggerWithID(debugger);
    static_cast<Command *>(command)->DoExecute(owner, words, *result);
}

EXPORTED void objcload_complete(void *command, int debugger, const char *const *words,
                                void (*receive)(const char *lines))
{
    SBDebugger owner = SBDebugger::FindDebuggerWithID(debugger);
    receive(static_cast<Command *>(command)->complete(owner, words).c_str());
}

EXPORTED void objcload_release(void *command)
{
    delete static_cast<Command *>(command);
}
}
