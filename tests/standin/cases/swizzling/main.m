// Every way of replacing a method, and the resolver's way of adding one.
#include "common.h"

@interface Door : NSObject
@end

@implementation Door
- (void)open
{
    TRACE();
}

- (void)close
{
    TRACE();
}

- (void)lock
{
    TRACE();
}
@end

@interface Gate : Door
@end

@interface Gate (Resolved)
- (void)creak;
@end

static void slam(void)
{
    TRACE();
}

static void kick(void)
{
    TRACE();
}

@implementation Gate
- (void)close
{
    TRACE();
    [super close];
}

+ (BOOL)resolveInstanceMethod:(SEL)name
{
    NOTE("resolving %s", sel_getName(name));
    return class_addMethod(self, name, kick, "v@:");
}
@end

int main(void)
{
    Class door = [Door class];
    Gate *gate = [Gate new];
    [gate open];
    Method open = class_getInstanceMethod(door, @selector(open));
    method_exchangeImplementations(open, class_getInstanceMethod(door, @selector(close)));
    [gate open];
    [gate close];

    SHOW("%s", symbol_at(method_setImplementation(open, slam)));
    [gate open];
    SHOW("%s", symbol_at(class_replaceMethod(door, @selector(lock), kick, "v@:")));
    SHOW("%s", symbol_at(class_replaceMethod([Gate class], @selector(lock), slam, "v@:")));
    SHOW("%d", class_addMethod(door, @selector(lock), slam, "v@:"));
    [gate lock];
    [[Door new] lock];
    [gate creak];
    [gate creak];

    method_setImplementation(class_getInstanceMethod(door, @selector(init)), slam);
    (void)[gate init];
    return 0;
}
