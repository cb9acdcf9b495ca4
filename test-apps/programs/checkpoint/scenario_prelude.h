/* Included ahead of a scenario's sources, this turns every TRACE into a checkpoint. */
#include "checkpoint.h"
#include "mini_objc.h"

static inline void trace_as_checkpoint(const char *function, void *return_address)
{
    static const char suffix[] = " load]";
    size_t length = strlen(function);
    if (length > strlen(suffix) && strcmp(function + length - strlen(suffix), suffix) == 0)
        load_began(return_address);
    checkpoint(function);
}

#undef TRACE
#undef TRACE_SELF
#define TRACE() trace_as_checkpoint(__func__, __builtin_return_address(0))
#define TRACE_SELF() TRACE()
#define dlopen(path, mode) (may_open(path) ? dlopen(path, mode) : NULL)
