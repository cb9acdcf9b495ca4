#include "shared.h"

@implementation Leaf
+ (void)load
{
    TRACE();
}
@end
