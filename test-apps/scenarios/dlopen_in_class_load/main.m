#include "shared.h"

@interface Opener : NSObject
@end

@implementation Opener
+ (void)load
{
    TRACE();
    void *handle = dlopen("@rpath/libPlugin.dylib", RTLD_NOW);
    NOTE("dlopen %s, plugin loaded=%d", handle ? "ok" : "failed", plugin_loaded);
}
@end

@interface Follower : NSObject
@end

@implementation Follower
+ (void)load
{
    TRACE();
}
@end

@implementation Opener (Extra)
+ (void)load
{
    TRACE();
}
@end

__attribute__((constructor)) static void app_constructor(void)
{
    TRACE();
}

int main(void)
{
    TRACE();
    return 0;
}
