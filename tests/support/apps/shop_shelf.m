#include "mini_objc.h"

@interface Shelf : NSObject
@end

@implementation Shelf
+ (void)load
{
    TRACE();
    [self class];
}
@end

@interface ShelfLabel : NSObject
@end

@implementation ShelfLabel
@end

__attribute__((constructor)) static void stock_shelf(void)
{
    TRACE();
}
