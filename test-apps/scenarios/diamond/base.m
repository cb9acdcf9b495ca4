#include "shared.h"

__attribute__((constructor)) static void base_constructor(void)
{
    TRACE();
}

@implementation Spring
+ (void)load
{
    TRACE();
}
@end
