#include "shared.h"

@interface Dish : Antenna
@end

@implementation Dish
+ (void)load
{
    TRACE();
}
@end

@interface SmallDish : Dish
@end

@implementation SmallDish
+ (void)load
{
    TRACE();
}
@end

@implementation Antenna (Tuning)
+ (void)load
{
    TRACE();
}
@end

@implementation Dish (Mount)
+ (void)load
{
    TRACE();
}
@end

@interface Radio : NSObject
@end

@implementation Radio
+ (void)load
{
    TRACE();
}
@end

int main(void)
{
    TRACE();
    NOTE("Dish is %s", objc_getClass("Dish") ? "present" : "missing");
    return 0;
}
