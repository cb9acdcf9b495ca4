// LLDB as an ol_host, for one command or one call of a hook.
#pragma once

#include "lldb/process_target.h"

#include <memory>
#include <mutex>
#include <optional>

// Collects what a command prints.
struct Output : ol_host {
    std::string output, error;

    Output();
};

// What lasts as long as the commands of one debugger.
struct Session {
    struct Baton {
        Session *session;
        ol_hook *hook;
    };

    std::unique_ptr<ol_session, void (*)(ol_session *)> core{ol_session_create(),
                                                             ol_session_destroy};
    // At the prompt, callbacks run on another thread than commands do.
    std::recursive_mutex lock;
    std::vector<lldb::SBTarget> targets; // numbered from 1
    std::map<ol_hook *, Baton> batons;
    // A breakpoint's address dies with its module, which LLDB lets go of when dyld moves.
    std::map<std::string, lldb::SBModule> modules;
};

class DebuggerHost : public Output, private ol_debugger
{
public:
    DebuggerHost(Session &shared, const lldb::SBDebugger &owner, const lldb::SBTarget &subject);
    DebuggerHost(const DebuggerHost &) = delete;

    std::string shown_stop; // LLDB's own words, after a resume

private:
    static const ol_debugger_operations OPERATIONS;
    static DebuggerHost &of(ol_debugger *self);
    static bool on_hit(void *baton, lldb::SBProcess &stopped, lldb::SBThread &thread,
                       lldb::SBBreakpointLocation &location);

    static int break_on_functions(ol_debugger *self, ol_functions functions, ol_hook *hook);
    static int break_at(ol_debugger *self, ol_code_place place, ol_hook *hook);
    static void name_breakpoint(ol_debugger *self, int number, const char *name);
    static void enable_breakpoint(ol_debugger *self, int number, bool enabled);
    static void delete_breakpoint(ol_debugger *self, int number);
    static bool find_breakpoint(ol_debugger *self, int number, uint64_t *address);
    static int add_stop_hook(ol_debugger *self, const char *command);
    static void disable_stop_hook(ol_debugger *self, int number);
    static void delete_stop_hook(ol_debugger *self, int number);
    static const char *resume(ol_debugger *self, ol_resumption how);
    static const char *stop_reason(ol_debugger *self);
    static bool is_stop_shared(ol_debugger *self, size_t thread);
    static uint64_t image_stamp(ol_debugger *self);
    static void say(ol_debugger *self, ol_remark kind, const char *text);

    void look_at_process();
    bool continue_process(bool shows_stop);
    lldb::SBTarget breakpoint_owner();
    lldb::SBModule module_for(const ol_code_place &place);
    lldb::SBCommandReturnObject run(const std::string &command);
    int hooked(lldb::SBBreakpoint breakpoint, ol_hook *hook);

    Session &session_;
    std::lock_guard<std::recursive_mutex> guard_;
    lldb::SBDebugger debugger_;
    lldb::SBTarget target_;
    std::optional<ProcessTarget> process_;
    std::string executable_, architecture_, message_;
};
