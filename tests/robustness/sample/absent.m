#include "sample.h"

@implementation Absent
@end
