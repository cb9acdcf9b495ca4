// Registers the commands with LLDB, and passes each call on to the C core.
#include "lldb/debugger_host.h"

using namespace lldb;

namespace
{

class Command : public SBCommandPluginInterface
{
public:
    Command(const ol_command *command, std::shared_ptr<Session> session)
        : command_(command), session_(std::move(session))
    {
    }

    bool DoExecute(SBDebugger debugger, char **words, SBCommandReturnObject &result) override
    {
        DebuggerHost host(*session_, debugger, debugger.GetSelectedTarget());
        if (ol_run_command(command_, words, &host) == OL_ERROR) {
            result.SetError(host.error.c_str());
            return false;
        }
        result.AppendMessage((host.shown_stop + host.output).c_str());
        result.SetStatus(eReturnStatusSuccessFinishResult);
        return true;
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

} // namespace

#define EXPORTED __attribute__((visibility("default")))

namespace lldb
{

// What `plugin load` calls. Xcode may read ~/.lldbinit more than once.
EXPORTED bool PluginInitialize(SBDebugger debugger);

bool PluginInitialize(SBDebugger debugger)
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
        group
            .AddCommand(about.name, new Command(command, session), about.summary, about.syntax,
                        about.repeats ? nullptr : "")
            .SetHelpLong(help.output.c_str());
    }
    return group.IsValid();
}

} // namespace lldb

// What the Python loader calls.
extern "C" EXPORTED bool objcload_register(int debugger_id)
{
    return PluginInitialize(SBDebugger::FindDebuggerWithID(debugger_id));
}
