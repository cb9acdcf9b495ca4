#include "session.h"

#include "drive/driver.h"
#include "drive/rules.h"

ol_session *ol_session_create(void)
{
    return calloc(1, sizeof(ol_session));
}

void ol_session_destroy(ol_session *session)
{
    if (!session)
        return;
    ol_arena_destroy(session->baseline_arena);
    ol_destroy_drivers(session->drivers);
    ol_destroy_rules(session->rules);
    free(session);
}
