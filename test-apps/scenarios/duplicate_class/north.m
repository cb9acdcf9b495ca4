#include "shared.h"

static int uses;

@implementation Ledger
+ (void)load
{
    TRACE();
    NOTE("in north");
}
+ (const char *)origin
{
    return "north";
}
+ (int)use
{
    return ++uses;
}
@end

int north_use(void)
{
    return [Ledger use];
}
