#include "lldb/debugger_host.h"

#include <algorithm>
#include <cstring>

using namespace lldb;

enum { UUID_SIZE = 16 };

const ol_debugger_operations DebuggerHost::OPERATIONS = {break_on_functions, break_at,
                                                         name_breakpoint,    enable_breakpoint,
                                                         delete_breakpoint,  find_breakpoint,
                                                         add_stop_hook,      disable_stop_hook,
                                                         delete_stop_hook,   resume,
                                                         stop_reason,        is_stop_shared,
                                                         image_stamp,        say};

Output::Output() : ol_host{}
{
    print = [](ol_host *self, const char *text) { static_cast<Output *>(self)->output = text; };
    print_error = [](ol_host *self, const char *message) {
        static_cast<Output *>(self)->error = message;
    };
}

static ol_host_state state_of(SBTarget target)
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

static unsigned number_of(const SBTarget &target, std::vector<SBTarget> &known)
{
    if (!target.IsValid())
        return 0;
    auto found = std::find(known.begin(), known.end(), target);
    if (found == known.end())
        found = known.insert(found, target);
    return static_cast<unsigned>(found - known.begin()) + 1;
}

static std::string text_of(const char *text)
{
    return text ? text : "";
}

DebuggerHost::DebuggerHost(Session &shared, const SBDebugger &owner, const SBTarget &subject)
    : ol_debugger{}, session_(shared), guard_(shared.lock), debugger_(owner), target_(subject),
      executable_(path_of(target_.GetExecutable())), architecture_(text_of(target_.GetTriple()))
{
    architecture_ = architecture_.substr(0, architecture_.find('-'));
    executable = executable_.c_str();
    architecture = architecture_.c_str();
    session = session_.core.get();
    debugger = this;
    color = debugger_.GetUseColor();
    width = debugger_.GetTerminalWidth();
    print_progress = [](ol_host *self, const char *line) {
        say(static_cast<DebuggerHost *>(self), OL_SAY_NOTICE, line);
    };
    is_cancelled = [](ol_host *self) {
        return static_cast<DebuggerHost *>(self)
            ->debugger_.GetCommandInterpreter()
            .WasInterrupted();
    };
    operations = &OPERATIONS;
    target = number_of(target_, session_.targets);
    waits = !debugger_.GetAsync();
    look_at_process();
}

void DebuggerHost::look_at_process()
{
    SBProcess current = target_.GetProcess();
    state = state_of(target_);
    ol_host::process = state == OL_HOST_STOPPED ? &process_.emplace(current) : nullptr;
    ol_debugger::process = current.GetUniqueID();
    stop = current.GetStopID(true);
}

DebuggerHost &DebuggerHost::of(ol_debugger *self)
{
    return *static_cast<DebuggerHost *>(self);
}

bool DebuggerHost::on_hit(void *baton, SBProcess &stopped, SBThread &thread, SBBreakpointLocation &)
{
    auto [shared, hook] = *static_cast<Session::Baton *>(baton);
    SBTarget subject = stopped.GetTarget();
    DebuggerHost host(*shared, subject.GetDebugger(), subject);
    size_t index = 0, count = stopped.GetNumThreads();
    while (index < count && stopped.GetThreadAtIndex(index) != thread)
        index++;
    return ol_run_hook(hook, index, &host);
}

SBTarget DebuggerHost::breakpoint_owner()
{
    return target_.IsValid() ? target_ : debugger_.GetDummyTarget();
}

SBCommandReturnObject DebuggerHost::run(const std::string &command)
{
    SBCommandReturnObject result;
    SBExecutionContext context = process_
                                     ? SBExecutionContext(target_.GetProcess().GetSelectedThread())
                                     : SBExecutionContext(target_);
    debugger_.GetCommandInterpreter().HandleCommand(command.c_str(), context, result);
    return result;
}

int DebuggerHost::hooked(SBBreakpoint breakpoint, ol_hook *hook)
{
    if (hook)
        breakpoint.SetCallback(on_hit, &(session_.batons[hook] = {&session_, hook}));
    return breakpoint.GetID();
}

// Only the command can refuse to skip the prologue, after which the arguments may be gone.
int DebuggerHost::break_on_functions(ol_debugger *self, ol_functions functions, ol_hook *hook)
{
    std::string command = "breakpoint set --skip-prologue false";
    for (; *functions.symbols; functions.symbols++)
        command.append(" --fullname ").append(*functions.symbols);
    for (; *functions.images; functions.images++)
        command.append(" --shlib ").append(*functions.images);
    if (!of(self).run(command).Succeeded())
        return 0;
    SBTarget owner = of(self).breakpoint_owner();
    return of(self).hooked(owner.GetBreakpointAtIndex(owner.GetNumBreakpoints() - 1), hook);
}

// A module that is not the target's yet comes from the cache in which the target will find it.
SBModule DebuggerHost::module_for(const ol_code_place &place)
{
    if (place.address)
        return target_.ResolveLoadAddress(place.address).GetModule();
    SBModuleSpec spec;
    spec.SetFileSpec(SBFileSpec(place.path, false));
    spec.SetUUIDBytes(place.uuid, UUID_SIZE);
    return SBModule(spec);
}

int DebuggerHost::break_at(ol_debugger *self, ol_code_place place, ol_hook *hook)
{
    DebuggerHost &host = of(self);
    SBModule module = host.module_for(place);
    if (!module.IsValid())
        return place.address
                   ? host.hooked(host.target_.BreakpointCreateByAddress(place.address), hook)
                   : 0;
    host.session_.modules[path_of(module.GetFileSpec())] = module;
    SBAddress address = module.ResolveFileAddress(
        module.GetObjectFileHeaderAddress().GetFileAddress() + place.offset);
    return host.hooked(host.target_.BreakpointCreateBySBAddress(address), hook);
}

void DebuggerHost::name_breakpoint(ol_debugger *self, int number, const char *name)
{
    of(self).breakpoint_owner().FindBreakpointByID(number).AddName(name);
}

void DebuggerHost::enable_breakpoint(ol_debugger *self, int number, bool enabled)
{
    of(self).breakpoint_owner().FindBreakpointByID(number).SetEnabled(enabled);
}

void DebuggerHost::delete_breakpoint(ol_debugger *self, int number)
{
    of(self).breakpoint_owner().BreakpointDelete(number);
}

bool DebuggerHost::find_breakpoint(ol_debugger *self, int number, uint64_t *address)
{
    SBBreakpoint breakpoint = of(self).breakpoint_owner().FindBreakpointByID(number);
    addr_t found = breakpoint.GetLocationAtIndex(0).GetLoadAddress();
    *address = found == LLDB_INVALID_ADDRESS ? 0 : found;
    return breakpoint.IsValid();
}

// The SB API has no stop hooks.
int DebuggerHost::add_stop_hook(ol_debugger *self, const char *command)
{
    std::string reply =
        text_of(of(self)
                    .run(std::string("target stop-hook add --one-liner '") + command + "'")
                    .GetOutput());
    size_t mark = reply.find('#');
    return mark == std::string::npos ? 0
                                     : static_cast<int>(std::strtol(&reply[mark + 1], nullptr, 10));
}

void DebuggerHost::disable_stop_hook(ol_debugger *self, int number)
{
    of(self).run("target stop-hook disable " + std::to_string(number));
}

void DebuggerHost::delete_stop_hook(ol_debugger *self, int number)
{
    of(self).run("target stop-hook delete " + std::to_string(number));
}

// To show a stop in an Objective-C method, LLDB may run code of its own in the target.
bool DebuggerHost::continue_process(bool shows_stop)
{
    if (!shows_stop) {
        SBError outcome = target_.GetProcess().Continue();
        message_ = text_of(outcome.GetCString());
        return outcome.Success();
    }
    SBCommandReturnObject result = run("process continue");
    shown_stop = text_of(result.GetOutput());
    message_ = text_of(result.GetError());
    return result.Succeeded();
}

const char *DebuggerHost::resume(ol_debugger *self, ol_resumption how)
{
    DebuggerHost &host = of(self);
    bool was_async = host.debugger_.GetAsync();
    if (how != OL_RESUME_AND_RETURN)
        host.debugger_.SetAsync(false);
    bool resumed = host.continue_process(how != OL_RESUME_AND_WAIT);
    if (how != OL_RESUME_AND_RETURN)
        host.debugger_.SetAsync(was_async);
    host.look_at_process();
    return resumed ? nullptr : host.message_.c_str();
}

const char *DebuggerHost::stop_reason(ol_debugger *self)
{
    SBProcess stopped = of(self).target_.GetProcess();
    SBThread thread = stopped.GetSelectedThread();
    for (size_t i = 0; thread.GetStopReason() <= eStopReasonNone && i < stopped.GetNumThreads();
         i++)
        thread = stopped.GetThreadAtIndex(i);
    char description[256] = "";
    thread.GetStopDescription(description, sizeof description);
    of(self).message_ = description;
    return *description ? of(self).message_.c_str() : nullptr;
}

bool DebuggerHost::is_stop_shared(ol_debugger *self, size_t thread)
{
    // Two numbers for each location.
    return of(self).target_.GetProcess().GetThreadAtIndex(thread).GetStopReasonDataCount() > 2;
}

// LLDB appends new modules, but keeps its places for those that it knew before the launch.
uint64_t DebuggerHost::image_stamp(ol_debugger *self)
{
    SBTarget &subject = of(self).target_;
    uint64_t stamp = self->process;
    for (uint32_t i = 0, count = subject.GetNumModules(); i < count; i++)
        stamp = stamp * 0x100000001b3U +
                subject.GetModuleAtIndex(i).GetObjectFileHeaderAddress().GetLoadAddress(subject);
    SBModule last = subject.GetModuleAtIndex(subject.GetNumModules() - 1);
    return stamp ^ std::hash<std::string>{}(text_of(last.GetUUIDString()));
}

void DebuggerHost::say(ol_debugger *self, ol_remark kind, const char *text)
{
    SBDebugger &owner = of(self).debugger_;
    SBFile file = kind == OL_SAY_STOP ? owner.GetOutputFile() : owner.GetErrorFile();
    size_t written;
    file.Write(reinterpret_cast<const uint8_t *>(text), std::strlen(text), &written);
    file.Flush();
}
