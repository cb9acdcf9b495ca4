#include "common.h"

@interface Closed : NSObject
@end

@implementation Closed
+ (void)load
{
    TRACE();
}
@end

@implementation Closed (Extra)
+ (void)load
{
    TRACE();
}
@end

@interface NeverUsed : Closed
@end

@implementation NeverUsed
@end
