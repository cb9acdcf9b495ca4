// The part of dyld that must be guest code: real stack frames, and what LLDB looks up.
// The host makes the decisions.
typedef unsigned long word;

// Real dyld keeps a constructor's address and its image's header on the stack, for its tracing.
// This record leaves the same two in the calling frame.
struct call {
    word (*function)(word, word, word, word);
    word arguments[4];
    const void *image;
};

// Fills in the next call and returns 1, or returns 0 with the task's result in arguments[0].
int sandbox_next_call(word task, word previous_result, struct call *next);
word sandbox_launch(void);

#if !IS_DYLD_SIM // the host's dyld speaks to the debugger for both
__attribute__((section("__DATA,__all_image_info"))) word dyld_all_image_infos[46] = {17};

__attribute__((noinline)) void lldb_image_notifier(int mode, unsigned count, const void *infos)
{
    __asm__ volatile("nop" : : "r"(mode), "r"(count), "r"(infos));
}

// The older notifier, and the only one that LLDB 16 knows.
__attribute__((noinline)) void _dyld_debugger_notification(int mode, word count,
                                                           const word *headers)
{
    __asm__ volatile("nop" : : "r"(mode), "r"(count), "r"(headers));
}
#endif

__attribute__((always_inline)) static inline word run(word task)
{
    struct call next;
    const word *with = next.arguments;
    word result = 0;
    while (sandbox_next_call(task, result, &next))
        result = next.function(with[0], with[1], with[2], with[3]);
    return with[0];
}

word dyld_run_task(word task)
{
    return run(task);
}

#if IS_DYLD_SIM
word start_sim(word task)
{
    return run(task);
}
#endif

void start(void)
{
    run(sandbox_launch());
    __builtin_trap();
}

// Backtraces end here, also when one dyld enters another. It calls start, where Apple's jumps,
// because LLDB 19 loses the last frame if that is the caller of a function just entered.
__attribute__((naked)) void _dyld_start(void)
{
#ifdef __arm64__
    __asm__("mov x29, #0\n"
            "mov x30, #0\n"
            "bl _start\n"
            "brk #1");
#else
    __asm__("xor %ebp, %ebp\n"
            "movq $0, (%rsp)\n"
            "and $-16, %rsp\n"
            "call _start\n"
            "ud2");
#endif
}
