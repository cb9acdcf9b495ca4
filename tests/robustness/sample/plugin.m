#include "sample.h"

@interface Cartridge : Base
@end

@implementation Cartridge
LOAD;
@end

@interface Twin : NSObject
@end

@implementation Twin
@end

@implementation Base (Shared)
- (void)knock
{
    TRACE();
}
@end

@implementation Base (Plugin)
+ (void)load
{
    TRACE();
    exchange(self, @selector(ring), @selector(plugin_ring));
}
- (void)plugin_ring
{
    [self plugin_ring];
}
@end

__attribute__((constructor)) static void plugin_constructor(void)
{
    TRACE();
}
