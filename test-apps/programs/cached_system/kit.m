#include "kit.h"

// clang-format off
@implementation View
+ (void)load { LOAD_BEGAN(); checkpoint("+[View load]"); }
+ (const char *)kind NAMED
- (const char *)title NAMED
- (const char *)layout NAMED
- (const char *)draw NAMED
@end

@implementation Label
- (const char *)draw NAMED
@end

@implementation Blank
@end
