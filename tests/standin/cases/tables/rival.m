#include "common.h"

@interface Napper : NSObject
@end

@implementation Napper
@end

@interface Promised : NSObject
@end

@implementation Promised
@end
