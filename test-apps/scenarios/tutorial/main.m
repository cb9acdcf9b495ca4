#include "mini_objc.h"

@interface Lamp : NSObject
@property(nonatomic) int watts;
@property(nonatomic) const char *room;
- (void)switchOn;
- (void)switchOff;
- (int)usageOverHours:(int)hours;
@end

@implementation Lamp
+ (void)load
{
    TRACE();
}
- (void)switchOn
{
    NOTE("on");
}
- (void)switchOff
{
    NOTE("off");
}
- (int)usageOverHours:(int)hours
{
    return _watts * hours;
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
- (void)dim
{
    NOTE("dim");
}
@end

@implementation Lamp (Timer)
+ (void)load
{
    TRACE();
}
- (void)startTimer
{
    NOTE("timer");
}
@end

/* No +load, so it stays unrealized until main sends it a message. */
@interface Drawer : NSObject
@end

@implementation Drawer
+ (void)initialize
{
    TRACE_SELF();
}
@end

__attribute__((constructor)) static void app_constructor(void)
{
    TRACE();
}

int main(void)
{
    TRACE();
    Lamp *lamp = [DeskLamp new];
    lamp.watts = 40;
    [lamp switchOn];
    [Drawer new];
    return 0;
}
