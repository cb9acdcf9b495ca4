#include "shared.h"

@implementation Branch
+ (void)load
{
    TRACE();
}
@end
