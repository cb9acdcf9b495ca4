#include "shared.h"

@interface Bystander : NSObject
@end

@implementation Bystander
+ (void)load
{
    TRACE();
}
@end
