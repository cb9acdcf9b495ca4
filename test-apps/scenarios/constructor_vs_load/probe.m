#include "mini_objc.h"

@interface Probe : NSObject
@end

@implementation Probe
+ (void)load
{
    TRACE();
}
@end

__attribute__((constructor)) static void probe_constructor(void)
{
    TRACE();
    [objc_getClass("Gauge") class];
}
