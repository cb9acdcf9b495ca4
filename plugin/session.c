#include "session.h"

#include "drive/driver.h"
#include "drive/rules.h"
#include "target/memo.h"

ol_session *ol_session_create(void)
{
    ol_session *session = calloc(1, sizeof *session);
    if (session)
        session->memo = ol_memo_create();
    return session;
}

ol_model *ol_model_of_host(ol_arena *arena, ol_host *host)
{
    if (host->session && host->debugger) {
        host->process->memo = host->session->memo;
        ol_memo_move_to(host->session->memo, host->debugger->process, host->debugger->stop);
    }
    return ol_model_create(arena, host->process);
}

void ol_session_destroy(ol_session *session)
{
    if (!session)
        return;
    ol_arena_destroy(session->baseline_arena);
    ol_memo_destroy(session->memo);
    ol_destroy_drivers(session->drivers);
    ol_destroy_rules(session->rules);
    free(session);
}
