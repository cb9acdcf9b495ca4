// A command line, one word to a line, after a byte that chooses the debugger's state.
#include "support/scratch.h"
#include "support/snapshot.h"

enum { WORD_LIMIT = 64 };

static snapshot *process;

static void run_line(const char *data, size_t size)
{
    static const ol_host_state states[] = {OL_HOST_STOPPED, OL_HOST_STOPPED,   OL_HOST_NOT_LAUNCHED,
                                           OL_HOST_RUNNING, OL_HOST_NO_TARGET, OL_HOST_SHELL};
    uint8_t choice = (uint8_t)data[0];
    char *line = strndup(data + 1, size - 1), *rest = line;
    // With no slash, --output can write only in the scratch directory. APP stands for a path.
    bool may_write = strstr(line, "--o");
    const char *words[WORD_LIMIT + 1] = {0};
    for (size_t i = 0; i < WORD_LIMIT && rest; i++) {
        words[i] = strsep(&rest, "\n");
        if (strcmp(words[i], "APP") == 0 && !may_write)
            words[i] = process->executable;
    }
    checked_host host = host_stopped_in(process, choice / 8);
    host.host.state = states[choice % 8 % OL_COUNT(states)];
    host.host.process = host.host.state == OL_HOST_STOPPED ? host.host.process : NULL;
    host.host.session = host.host.state == OL_HOST_SHELL ? NULL : ol_session_create();
    if (command_named(words[0]))
        run_checked(&host, words);
    REQUIRE(strcmp(host.error, "out of memory") != 0);
    ol_session_destroy(host.host.session);
    free(line);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    snapshot_list all = load_snapshots();
    process = all.items[all.count - 1];
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size || memchr(data + 1, '/', size - 1))
        return -1;
    in_scratch_directory(run_line, data, size);
    return 0;
}
