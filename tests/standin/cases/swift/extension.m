#include "common.h"

@interface Plain : NSObject
@end

@implementation Plain (Eager)
+ (void)load
{
    TRACE();
}
@end
