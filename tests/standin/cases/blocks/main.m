// Blocks as IMPs: calling them, and finding the block behind a trampoline as a debugger does.
#include "mini_objc.h"

typedef struct {
    long values[8];
} Wide;

@interface Bell : NSObject
@end
@implementation Bell
@end

@interface Bell (Added)
- (int)add:(int)amount;
- (Wide)wide:(int)first;
@end

static void describe(IMP imp)
{
    void **block = *(void ***)((char *)imp - 2 * 0x4000);
    Dl_info isa;
    dladdr(block[0], &isa);
    printf("%s, the runtime's: %d\n", isa.dli_sname, (id)block == imp_getBlock(imp));
}

static IMP adder(int start)
{
    __block int total = start;
    return imp_implementationWithBlock(^(id receiver, int amount) {
        return total += amount;
    });
}

int main(void)
{
    Bell *bell = [Bell new];
    IMP global = imp_implementationWithBlock(^(id receiver, int amount) {
        return receiver ? amount : -1;
    });
    describe(global);
    class_addMethod([Bell class], @selector(add:), global, "i@:i");
    printf("%d\n", [bell add:3]);

    IMP last = NULL;
    for (int i = 0; i < 2100; i++) // more than a page holds
        last = adder(i);
    describe(last);
    class_replaceMethod([Bell class], @selector(add:), last, "i@:i");
    [bell add:1];
    printf("%d\n", [bell add:2]);

    IMP wide = imp_implementationWithBlock(^(id receiver, int first) {
        return (Wide){{first, receiver == bell}};
    });
    class_addMethod([Bell class], @selector(wide:), wide, "");
    Wide result = [bell wide:7];
    printf("%ld %ld\n", result.values[0], result.values[1]);
}
