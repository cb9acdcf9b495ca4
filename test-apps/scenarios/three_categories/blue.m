#include "shared.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Flag (Blue)
- (const char *)color
{
    return "blue";
}
@end
