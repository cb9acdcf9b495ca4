#include "driving.h"

enum { BREAKPOINT_LIMIT = 1024 };

typedef struct {
    ol_addr address;
    ol_hook *hook;
    bool exists;
} breakpoint;

static checked_host *driven;
static breakpoint breakpoints[BREAKPOINT_LIMIT];
static int last_number;

static snapshot *process(void)
{
    return (snapshot *)driven->host.process;
}

static int add(ol_addr address, ol_hook *hook)
{
    REQUIRE(++last_number < BREAKPOINT_LIMIT);
    breakpoints[last_number] = (breakpoint){address, hook, true};
    return last_number;
}

static int break_on_functions(ol_debugger *self, ol_functions functions, ol_hook *hook)
{
    (void)self;
    ol_target *target = &process()->target;
    ol_addr address = 0;
    for (; *functions.symbols; functions.symbols++)
        for (size_t i = 0; i < process()->modules.count && !address; i++)
            address = target->operations->find_symbol(target, i, *functions.symbols);
    return add(address, hook);
}

static int break_at(ol_debugger *self, ol_code_place place, ol_hook *hook)
{
    (void)self;
    return add(place.address, hook);
}

static void name_breakpoint(ol_debugger *self, int number, const char *name)
{
    (void)self;
    REQUIRE(breakpoints[number].exists && *name);
}

static void enable_breakpoint(ol_debugger *self, int number, bool enabled)
{
    (void)self, (void)number, (void)enabled;
}

static void delete_breakpoint(ol_debugger *self, int number)
{
    (void)self;
    REQUIRE(breakpoints[number].exists);
    breakpoints[number].exists = false;
}

static bool find_breakpoint(ol_debugger *self, int number, uint64_t *address)
{
    (void)self;
    *address = breakpoints[number].address;
    return breakpoints[number].exists;
}

// NULL if damage has left no frame.
static snapshot_register *program_counter(void)
{
    snapshot_stack stack = process()->threads.items[0];
    for (size_t i = 0; stack.count && i < stack.items->registers.count; i++) {
        snapshot_register *each = &stack.items->registers.items[i];
        if (strcmp(each->name, "pc") == 0 || strcmp(each->name, "rip") == 0)
            return each;
    }
    return NULL;
}

static const char *resume(ol_debugger *self, ol_resumption how)
{
    (void)how;
    snapshot_register *pc = program_counter();
    for (int number = 1; pc && number <= last_number; number++) {
        breakpoint reached = breakpoints[number];
        if (!reached.exists || !reached.hook || !reached.address)
            continue;
        uint64_t usual = pc->value;
        pc->value = reached.address;
        self->stop++;
        ol_run_hook(reached.hook, 0, &driven->host);
        pc->value = usual;
    }
    return NULL;
}

static const char *stop_reason(ol_debugger *self)
{
    (void)self;
    return NULL;
}

static bool is_stop_shared(ol_debugger *self, size_t thread)
{
    (void)self, (void)thread;
    return false;
}

static uint64_t image_stamp(ol_debugger *self)
{
    return self->stop / 8 + 1;
}

static void say(ol_debugger *self, ol_remark kind, const char *text)
{
    (void)self, (void)kind;
    require_text(text, driven->host.color);
}

// It waits for the process, so it is never asked for a stop hook.
static const ol_debugger_operations OPERATIONS = {
    .break_on_functions = break_on_functions,
    .break_at = break_at,
    .name_breakpoint = name_breakpoint,
    .enable_breakpoint = enable_breakpoint,
    .delete_breakpoint = delete_breakpoint,
    .find_breakpoint = find_breakpoint,
    .resume = resume,
    .stop_reason = stop_reason,
    .is_stop_shared = is_stop_shared,
    .image_stamp = image_stamp,
    .say = say,
};

void attach_debugger(checked_host *host)
{
    static ol_debugger debugger;
    debugger = (ol_debugger){&OPERATIONS, .target = 1, .process = 1, .waits = true};
    driven = host;
    last_number = 0;
    snapshot_register *pc = program_counter();
    host->host.architecture = pc && strcmp(pc->name, "rip") == 0 ? "x86_64" : "arm64";
    host->host.debugger = &debugger;
}

void drive(checked_host *host, const char *excuse)
{
    static const char *const commands[][4] = {
        {"break", "load"},
        {"break", "realize"},
        {"break", "attach", "--all"},
        {"break", "used-before-load"},
        {"trace", "start"},
        {"next", "--wait"},
        {"next", "--json"},
        {"trace", "report"},
        {"check"},
        {"trace", "stop"},
        {"trace", "report", "--json"},
    };
    bool has_failed = false;
    for (size_t i = 0; i < OL_COUNT(commands); i++) {
        if (run_checked(host, commands[i]) != OL_ERROR || has_failed)
            continue;
        has_failed = true; // so those that follow may lack what they need
        if (!excuse || !strstr(host->error, excuse))
            breach(ol_format(lasting_arena(), "%s works", *commands[i]), host->error);
    }
}
