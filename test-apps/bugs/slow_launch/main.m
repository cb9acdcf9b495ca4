#include "mini_objc.h"

@interface Logger : NSObject
@end

@implementation Logger
+ (void)load
{
    TRACE();
}
@end

@interface Bridge : NSObject
@end

@implementation Bridge
// It wants only its own subclasses, but the runtime realizes every class that it lists.
+ (void)load
{
    unsigned count, modules = 0;
    Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++)
        modules += class_getSuperclass(classes[i]) == self;
    free(classes);
    NOTE("%u modules", modules);
}
@end

int main(void)
{
    TRACE();
    return 0;
}
