#include "mini_objc.h"

@interface Screen : NSObject
@end

@implementation Screen
+ (void)load
{
    Class screen = objc_getClass("Screen");
    method_exchangeImplementations(class_getInstanceMethod(screen, @selector(appear)),
                                   class_getInstanceMethod(screen, @selector(logged_appear)));
}
- (void)appear
{
    TRACE();
}
- (void)logged_appear
{
    TRACE();
    [self logged_appear];
}
@end

@interface Settings : Screen
@end

@implementation Settings
+ (void)load
{
    [super load];
}
@end

int main(void)
{
    [[Screen new] appear];
    return 0;
}
