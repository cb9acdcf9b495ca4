#include "shared.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Flag (Green)
+ (void)load
{
    TRACE();
}
- (const char *)color
{
    return "green";
}
@end
