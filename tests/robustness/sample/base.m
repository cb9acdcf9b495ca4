#include "sample.h"

@implementation Base
LOAD;
- (void)ring
{
    TRACE();
}
- (void)knock
{
    TRACE();
}
@end

@interface Twin : NSObject
@end

@implementation Twin
@end

@implementation Base (Shared)
- (void)knock
{
    TRACE();
}
@end
