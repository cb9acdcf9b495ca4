#include "mini_objc.h"

@interface VendorKit : NSObject
@end

@implementation VendorKit
+ (void)load
{
    TRACE();
}
@end

@implementation VendorKit (Late)
+ (void)load
{
    TRACE();
}
@end
