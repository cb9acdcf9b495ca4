// Registers the commands with LLDB, and passes each call on to the C core.
#include "lldb/process_target.h"

#include <memory>
#include <optional>

using namespace lldb;

namespace
{

ol_host_state state_of(SBTarget target)
{
    switch (target.GetProcess().GetState()) {
    case eStateStopped:
    case eStateCrashed:
    case eStateSuspended:
        return OL_HOST_STOPPED;
    case eStateRunning:
    case eStateStepping:
    case eStateLaunching:
    case eStateAttaching:
        return OL_HOST_RUNNING;
    default:
        return target.GetExecutable().IsValid() ? OL_HOST_NOT_LAUNCHED : OL_HOST_NO_TARGET;
    }
}

// Collects what a command prints.
struct Host : ol_host {
    std::string output, error;

    Host() : ol_host{}
    {
        print = [](ol_host *self, const char *text) { static_cast<Host *>(self)->output = text; };
        print_error = [](ol_host *self, const char *message) {
            static_cast<Host *>(self)->error = message;
        };
    }
};

class Command : public SBCommandPluginInterface
{
public:
    Command(const ol_command *command, std::shared_ptr<ol_session> session)
        : command_(command), session_(std::move(session))
    {
    }

    bool DoExecute(SBDebugger debugger, char **words, SBCommandReturnObject &result) override
    {
        SBTarget target = debugger.GetSelectedTarget();
        std::string executable = path_of(target.GetExecutable());
        std::string triple = target.GetTriple() ? target.GetTriple() : "";
        std::string architecture = triple.substr(0, triple.find('-'));
        std::optional<ProcessTarget> process;

        Host host;
        host.state = state_of(target);
        host.process =
            host.state == OL_HOST_STOPPED ? &process.emplace(target.GetProcess()) : nullptr;
        host.executable = executable.c_str();
        host.architecture = architecture.c_str();
        host.session = session_.get();
        host.color = debugger.GetUseColor();
        host.width = debugger.GetTerminalWidth();
        if (ol_run_command(command_, words, &host) == OL_ERROR) {
            result.SetError(host.error.c_str());
            return false;
        }
        result.AppendMessage(host.output.c_str());
        result.SetStatus(eReturnStatusSuccessFinishResult);
        return true;
    }

private:
    const ol_command *command_;
    std::shared_ptr<ol_session> session_;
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
    std::shared_ptr<ol_session> session(ol_session_create(), ol_session_destroy);
    if (!session)
        return false;
    SBCommand group = interpreter.AddMultiwordCommand(
        "objcload", "Show the Objective-C runtime's classes and +load order, without running code "
                    "in the target.");
    const ol_command *command;
    for (size_t i = 0; (command = ol_command_at(i)); i++) {
        ol_command_description about = ol_describe_command(command);
        Host help;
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
