#include "../two_sdks/screen.h"

@implementation Screen
+ (void)initialize
{
    TRACE();
}
- (void)appear
{
    TRACE();
}
@end
