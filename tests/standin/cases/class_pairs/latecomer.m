#include "common.h"

@interface Latecomer : NSObject
@end

@implementation Latecomer
+ (void)load
{
    TRACE_SELF();
}

- (void)pour
{
    TRACE();
}
@end

@interface Follower : Latecomer
@end

@implementation Follower
@end
