#include "screen.h"

@implementation Screen (Crashes)
+ (void)load
{
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(appear)),
                                   class_getInstanceMethod(self, @selector(crashes_appear)));
}
- (void)crashes_appear
{
    TRACE();
    [self crashes_appear];
}
@end
