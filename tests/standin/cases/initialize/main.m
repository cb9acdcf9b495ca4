// A +initialize that messages a subclass, while another thread wants that subclass too.
#include "common.h"

@interface Parent : NSObject
@end
@interface Child : Parent
@end
@interface Sibling : Parent
@end

static pthread_t visitor;
static volatile int visitor_started;

static void *visit(void *unused)
{
    visitor_started = 1;
    [Child self];
    return unused;
}

@implementation Parent
+ (void)initialize
{
    TRACE_SELF();
    if (self != [Parent class])
        return;
    [Child self];
    [Sibling self];
    pthread_create(&visitor, NULL, visit, NULL);
    for (int turns = 0; !visitor_started || turns < 3; turns++)
        sched_yield();
    NOTE("the visitor is still waiting");
}
@end

@implementation Child
@end

@implementation Sibling
+ (void)initialize
{
    TRACE_SELF();
}
@end

// A root class need not implement +initialize.
__attribute__((objc_root_class))
@interface Loner
@end

@implementation Loner
+ (void)greet
{
    TRACE();
}
@end

int main(void)
{
    [Parent self];
    pthread_join(visitor, NULL);
    [Loner greet];
    return 0;
}
