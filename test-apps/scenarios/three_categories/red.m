#include "shared.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Flag (Red)
- (const char *)color
{
    return "red";
}
@end
