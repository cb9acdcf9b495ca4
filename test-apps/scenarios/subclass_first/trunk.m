#include "shared.h"

@implementation Trunk
+ (void)load
{
    TRACE();
}
@end
