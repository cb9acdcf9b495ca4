#include "screen.h"

@implementation Screen (Metrics)
+ (void)load
{
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(appear)),
                                   class_getInstanceMethod(self, @selector(metrics_appear)));
}
- (void)metrics_appear
{
    TRACE();
    [self metrics_appear];
}
@end
