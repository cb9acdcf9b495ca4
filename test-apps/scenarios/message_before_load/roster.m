#include "shared.h"

static int enrolled;

@implementation Roster
+ (void)load
{
    TRACE();
    enrolled = 0;
}
+ (void)initialize
{
    TRACE_SELF();
}
+ (void)enroll
{
    enrolled++;
}
+ (int)count
{
    return enrolled;
}
@end
