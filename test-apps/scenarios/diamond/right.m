#include "shared.h"

__attribute__((constructor)) static void right_constructor(void)
{
    TRACE();
}

@implementation Spring (Right)
+ (void)load
{
    TRACE();
}
@end

@interface RightStream : Spring
@end

@implementation RightStream
+ (void)load
{
    TRACE();
}
@end
