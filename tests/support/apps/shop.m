#include "mini_objc.h"

@interface Lamp : NSObject
@end

@implementation Lamp
+ (void)load
{
    TRACE();
}
@end

@interface DeskLamp : Lamp
@end

@implementation DeskLamp
+ (void)load
{
    TRACE();
}
@end

@implementation Lamp (Dimming)
+ (void)load
{
    TRACE();
}
@end

@interface Drawer : NSObject
@end

@implementation Drawer
@end

__attribute__((constructor)) static void open_shop(void)
{
    TRACE();
}

int main(void)
{
    TRACE();
    [Drawer new];
    return 0;
}
