#include "shared.h"

@implementation Flag
- (const char *)color
{
    return "white";
}
@end
