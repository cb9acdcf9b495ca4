#include "mini_objc.h"

extern int scale;

@interface Gauge : NSObject
@end

@implementation Gauge
+ (void)load
{
    TRACE();
    NOTE("scale=%d", scale);
}
+ (void)initialize
{
    TRACE_SELF();
}
@end

int main(void)
{
    TRACE();
    NOTE("scale=%d", scale);
    return 0;
}
