#include "shared.h"

@implementation Shelf
+ (void)initialize
{
    TRACE_SELF();
}
@end

@implementation Crate
+ (void)initialize
{
    TRACE_SELF();
}
@end
