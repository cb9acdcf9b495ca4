#include "../two_sdks/screen.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@implementation Screen (Theme)
+ (void)initialize
{
    TRACE();
}
- (void)appear
{
    TRACE();
}
@end

int main(void)
{
    [[Screen new] appear];
    return 0;
}
