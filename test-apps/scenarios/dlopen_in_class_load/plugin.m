#include "shared.h"

@interface Cartridge : NSObject
@end

@implementation Cartridge
+ (void)load
{
    TRACE();
    plugin_loaded = 1;
}
@end

@implementation Cartridge (Label)
+ (void)load
{
    TRACE();
}
@end

__attribute__((constructor)) static void plugin_constructor(void)
{
    TRACE();
    NOTE("plugin loaded=%d", plugin_loaded);
}
