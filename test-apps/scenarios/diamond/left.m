#include "shared.h"

__attribute__((constructor)) static void left_constructor(void)
{
    TRACE();
}

@implementation Spring (Left)
+ (void)load
{
    TRACE();
}
@end

@interface LeftStream : Spring
@end

@implementation LeftStream
+ (void)load
{
    TRACE();
}
@end
