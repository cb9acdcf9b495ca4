#include "garage.h"

@implementation Vehicle
+ (void)load
{
    TRACE();
}
- (void)start
{
    TRACE();
}
- (void)honk
{
    TRACE();
}
@end
