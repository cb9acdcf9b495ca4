// Fails each allocation of each command in turn, and interrupts it wherever it asks. It must then
// say so or give its usual answer, keep nothing, and work as before the next time.
#include "session.h"
#include "support/driving.h"
#include "support/scratch.h"

#include <errno.h>
#include <jansson.h>
#include <sanitizer/allocator_interface.h>
#include <stdio.h>
#include <unistd.h>

// An allocation site is this many return addresses: the arena's own frames, and its callers'.
enum { SITE_DEPTH = 4, SITE_SLOTS = 1 << 20 };

static bool is_armed, has_failed;
static bool tried[SITE_SLOTS];
static size_t failures, interrupts;

static bool is_time_to_fail(void **frame)
{
    if (!is_armed)
        return false;
    uint64_t site = 0;
    for (int i = 0; i < SITE_DEPTH; i++, frame = frame[0])
        site = (site + (uintptr_t)frame[1]) * 0x9e3779b97f4a7c15U;
    bool *was_tried = &tried[(site >> 32) % SITE_SLOTS];
    has_failed = !*was_tried;
    is_armed = *was_tried;
    *was_tried = true;
    return has_failed;
}

// The linker sends the product's calls here, for each function in CMakeLists.txt's --wrap.
#define WRAP(name, parameters, ...)                                                             \
    void *__real_##name parameters;                                                             \
    void *__wrap_##name parameters                                                              \
    {                                                                                           \
        return is_time_to_fail(__builtin_frame_address(0)) ? NULL : __real_##name(__VA_ARGS__); \
    }

WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *block, size_t size), block, size)

static int lowest_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static void require_outcome(const checked_host *host, uint64_t usual, const char *excuse,
                            const char *const *words)
{
    if (host->output_hash != usual && !strstr(host->error, excuse))
        breach(
            ol_format(lasting_arena(), "%s gives its usual answer, or says '%s'", *words, excuse),
            host->error);
}

// Returns the hash of what it printed.
static uint64_t run_once(snapshot *process, const char *const *words, bool fails, size_t polls,
                         uint64_t usual)
{
    checked_host host = host_stopped_in(process, 0);
    host.host.session = ol_session_create();
    if (strcmp(*words, "diff") == 0 && (!words[1] || *words[1] == '-'))
        run_checked(&host, (const char *[]){"list", NULL});
    process->target.memo = host.host.session->memo;
    is_armed = fails;
    has_failed = false;
    process->polls_until_interrupt = polls;
    run_checked(&host, words);
    is_armed = false;
    bool was_interrupted = strcmp(host.error, "interrupted") == 0;
    process->polls_until_interrupt = 0;
    if (fails || polls) {
        require_outcome(&host, usual, fails ? "out of memory" : "interrupted", words);
        run_checked(&host, words);
        REQUIRE(host.output_hash == usual);
    }
    process->target.memo = NULL;
    ol_session_destroy(host.host.session);
    interrupts += was_interrupted;
    return host.output_hash;
}

static void torment(snapshot *process, const char *const *words)
{
    uint64_t usual = run_once(process, words, false, 0, 0);
    size_t memory = __sanitizer_get_current_allocated_bytes();
    int descriptor = lowest_free_descriptor();
    size_t earlier_failures = failures;
    do {
        run_once(process, words, true, 0, usual);
        failures += has_failed;
    } while (has_failed);
    // A command that reached no new allocation has taken a path that was interrupted before.
    size_t before = failures > earlier_failures ? SIZE_MAX : interrupts;
    for (size_t polls = 1; interrupts != before; polls += 1 + polls / 2) {
        before = interrupts;
        run_once(process, words, false, polls, usual);
    }
    REQUIRE(__sanitizer_get_current_allocated_bytes() == memory);
    REQUIRE(lowest_free_descriptor() == descriptor);
}

static void drive_twice(snapshot *process, bool fails)
{
    checked_host host = host_stopped_in(process, 0);
    host.host.session = ol_session_create();
    attach_debugger(&host);
    is_armed = fails;
    has_failed = false;
    drive(&host, "out of memory");
    is_armed = false;
    drive(&host, NULL);
    process->target.memo = NULL;
    ol_session_destroy(host.host.session);
}

// These leave breakpoints and a trace behind them, so they are failed as one sequence.
static void torment_driving(snapshot *process)
{
    drive_twice(process, false);
    size_t memory = __sanitizer_get_current_allocated_bytes();
    do {
        drive_twice(process, true);
        failures += has_failed;
    } while (has_failed);
    REQUIRE(__sanitizer_get_current_allocated_bytes() == memory);
}

static size_t jansson_allowance;

static void *allocate_for_jansson(size_t size)
{
    has_failed |= !jansson_allowance--;
    errno = has_failed ? ENOMEM : errno;
    return has_failed ? NULL : __real_malloc(size);
}

// Jansson is a shared library without frame pointers, so its allocations are told by number. All
// that follow fail too: after a lone failure it drops a byte of a string, and does not say so.
static void torment_jansson(snapshot *process, const char *const *words)
{
    uint64_t usual = run_once(process, words, false, 0, 0);
    size_t memory = __sanitizer_get_current_allocated_bytes();
    json_set_alloc_funcs(allocate_for_jansson, free);
    for (size_t allowed = 0; !allowed || has_failed; allowed++) {
        checked_host host = host_stopped_in(process, 0);
        jansson_allowance = allowed;
        has_failed = false;
        run_checked(&host, words);
        failures += has_failed;
        require_outcome(&host, usual, "out of memory", words);
    }
    json_set_alloc_funcs(malloc, free);
    REQUIRE(__sanitizer_get_current_allocated_bytes() == memory);
}

static void torment_all(const char *data, size_t size)
{
    (void)data, (void)size;
    snapshot_list all = load_snapshots();
    for (size_t i = all.count; i--;)
        OL_EACH (words, all.items[i]->commands)
            for (int as_json = 0; as_json < 2; as_json++) {
                words.items[words.count] = as_json ? "--json" : NULL;
                torment(all.items[i], words.items);
            }
    OL_EACH (stop, all)
        torment_driving(stop);
    snapshot *process = all.items[0];
    const char *app = process->executable;
    torment(process, (const char *[]){"list", "--file", app, "--json", "--output", "saved", NULL});
    torment(process, (const char *[]){"diff", "saved", app, NULL});
    torment_jansson(process, (const char *[]){"diff", "saved", app, NULL});
    torment(process, (const char *[]){"check", "--file", app, NULL});
    torment(process, (const char *[]){"list", "--help", NULL});
}

int main(void)
{
    in_scratch_directory(torment_all, NULL, 0);
    printf("%zu failed allocations and %zu interrupts\n", failures, interrupts);
    return !failures || !interrupts;
}
