#include "shared.h"

@implementation Door (Count)
+ (void)load
{
    TRACE();
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(open)),
                                   class_getInstanceMethod(self, @selector(count_open)));
}
- (void)count_open
{
    NOTE("%s", __func__);
    [self count_open];
}
@end
