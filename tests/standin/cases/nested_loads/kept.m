#include "common.h"

@interface Kept : NSObject
@end

@implementation Kept
+ (void)load
{
    TRACE();
}
@end

@implementation Kept (Extra)
+ (void)load
{
    TRACE();
}
@end
