// A category's +load opens a bundle and keeps it, then opens one and closes it before its turn.
#include "common.h"

@interface Host : NSObject
@end

@implementation Host
@end

@implementation Host (Opener)
+ (void)load
{
    TRACE();
    dlopen("@rpath/kept.bundle", RTLD_NOW);
    void *handle = dlopen("@rpath/closed.bundle", RTLD_NOW);
    SHOW("%d", objc_getClass("Closed") != Nil);
    dlclose(handle);
    SHOW("%d", objc_getClass("Closed") != Nil);
}
@end

@implementation Host (Later)
+ (void)load
{
    TRACE();
}
@end

int main(void)
{
    NOTE("opening again");
    dlclose(dlopen("@rpath/closed.bundle", RTLD_NOW));
    unsigned count;
    free(objc_copyClassList(&count));
    SHOW("%u", count);
    return 0;
}
