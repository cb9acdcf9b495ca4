#include "mini_objc.h"

@interface Screen : NSObject
- (void)appear;
@end
