#define BUILDING_OPTIONAL
#include "shared.h"

@implementation Antenna
+ (void)load
{
    TRACE();
}
@end
