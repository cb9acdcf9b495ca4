#include "shared.h"

__attribute__((constructor)) static void app_constructor(void)
{
    TRACE();
}

@interface Delta : NSObject
@end

@implementation Delta
+ (void)load
{
    TRACE();
}
@end

int main(void)
{
    TRACE();
    return 0;
}
