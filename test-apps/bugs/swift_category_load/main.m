#include "mini_objc.h"

@interface Model : NSObject
@end

@implementation Model (Registry)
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
