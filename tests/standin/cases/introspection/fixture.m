#include "common.h"

@interface Fixture : NSObject {
    char _bulbs[13];
}
@end

@implementation Fixture
@end
