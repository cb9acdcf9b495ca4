#include "shared.h"

@interface Guest : NSObject
@end

@implementation Guest
+ (void)load
{
    TRACE();
    [Roster enroll];
}
@end
