#include "shared.h"

@implementation Door (Chime)
+ (void)load
{
    TRACE();
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(open)),
                                   class_getInstanceMethod(self, @selector(chime_open)));
}
- (void)chime_open
{
    NOTE("%s", __func__);
    [self chime_open];
}
@end
