#include "shared.h"

static int uses;

@implementation Ledger
+ (void)load
{
    TRACE();
    NOTE("in south");
}
+ (const char *)origin
{
    return "south";
}
+ (int)use
{
    return ++uses;
}
@end

int south_use(void)
{
    return [Ledger use];
}
