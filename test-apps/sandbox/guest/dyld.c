// The part of dyld that must be guest code: real stack frames, and what LLDB looks up.
// The decisions are made in dyld.py.
typedef unsigned long word;

struct call {
    word (*function)(word, word, word, word);
    word args[4];
};

// Fills in the next call and returns 1, or returns 0 with the task's result in args[0].
int sandbox_next_call(word task, word previous_result, struct call *next);
void sandbox_launch(void);

__attribute__((section("__DATA,__all_image_info"))) word dyld_all_image_infos[46] = {17};

__attribute__((noinline)) void lldb_image_notifier(int mode, unsigned count, const void *infos)
{
    __asm__ volatile("nop" : : "r"(mode), "r"(count), "r"(infos));
}

word dyld_run_task(word task)
{
    struct call next;
    word result = 0;
    while (sandbox_next_call(task, result, &next))
        result = next.function(next.args[0], next.args[1], next.args[2], next.args[3]);
    return next.args[0];
}

void start(void)
{
    sandbox_launch();
    __builtin_trap();
}
