#include "shared.h"

@interface Basket : NSObject
@end

@implementation Basket
+ (void)initialize
{
    TRACE_SELF();
}
@end

@implementation Basket (Eager)
+ (void)load
{
    TRACE();
}
@end

@implementation Shelf (Eager)
+ (void)load
{
    TRACE();
}
@end

@interface Crate (Quiet)
+ (int)slots;
@end

@implementation Crate (Quiet)
+ (int)slots
{
    return 6;
}
@end

int main(void)
{
    TRACE();
    NOTE("slots=%d", [Crate slots]);
    return 0;
}
