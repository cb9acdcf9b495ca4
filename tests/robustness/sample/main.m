#include "sample.h"

@interface Child : Base {
@public
    long count;
    Base *friend;
}
@end

@implementation Child
LOAD;
@end

@interface Opener : NSObject
@end

@implementation Opener
+ (void)load
{
    TRACE();
    dlopen("@rpath/libPlugin.dylib", RTLD_NOW);
}
@end

@interface Follower : NSObject
@end

@implementation Follower
LOAD;
@end

@interface Lazy : Child
@end

@implementation Lazy
@end

@interface Lazy (Waiting) <Ringing>
@property(class, readonly) int spare;
@end

@implementation Lazy (Waiting)
+ (int)spare
{
    return 1;
}
- (void)ring
{
    TRACE();
}
@end

@interface Orphan : Absent
@end

@implementation Orphan
LOAD;
@end

@implementation Absent (Extra)
LOAD;
@end

@implementation Base (Hook)
+ (void)load
{
    TRACE();
    exchange(self, @selector(ring), @selector(hook_ring));
}
- (void)hook_ring
{
    [self hook_ring];
}
@end

@implementation Opener (Late)
LOAD;
@end

void inspect(void)
{
    TRACE();
}

int main(void)
{
    Class made = objc_allocateClassPair([Child class], "Made", 0);
    class_addMethod(made, @selector(ring), inspect, "v@:");
    objc_registerClassPair(made);
    objc_getFutureClass("Unborn");

    Child *child = [Child new];
    child->frame.owner = child->friend = [made new];
    child->title = "title";
    child->action = @selector(ring);
    child->kind = made;
    child->callback = inspect;
    child->count = 42;
    NOTE("instance %p", child);
    NOTE("metaclass %p", object_getClass([Child class]));
    NOTE("made %p", made);
    inspect();
    return 0;
}
