#include "mini_objc.h"

@interface Codec : NSObject
@end

@implementation Codec
+ (void)load
{
    TRACE();
}
@end
