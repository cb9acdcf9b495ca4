#include "mini_objc.h"

@interface Vessel : NSObject
@end

@interface Boat : Vessel
@end

@interface Canoe : Boat
@end

@interface Raft : Vessel
@end

@interface Ferry : Vessel
@end

@implementation Canoe
+ (void)load
{
    TRACE();
}
@end

@implementation Boat
@end

@implementation Raft
@end

@implementation Vessel
+ (void)load
{
    TRACE();
}
+ (void)initialize
{
    TRACE_SELF();
}
@end

@implementation Ferry
+ (void)load
{
    TRACE();
    [super load];
}
@end

int main(void)
{
    TRACE();
    [Raft class];
    return 0;
}
