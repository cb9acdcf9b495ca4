#include "screen.h"

@implementation Screen
- (void)appear
{
    TRACE();
}
@end
