#include "shared.h"

@implementation Door
- (void)open
{
    NOTE("%s", __func__);
}
@end
