#include "session.h"

#include <stdlib.h>

ol_session *ol_session_create(void)
{
    return calloc(1, sizeof(ol_session));
}

void ol_session_destroy(ol_session *session)
{
    if (session)
        ol_arena_destroy(session->baseline_arena);
    free(session);
}
