// Arguments through objc_msgSend, retain counts in the isa, and tagged pointers.
#include "common.h"

struct box {
    long left, top, right, bottom;
};

@interface Shape : NSObject
@property(retain) id label;
@end

@implementation Shape
- (struct box)boxFrom:(long)left to:(long)right
{
    return (struct box){left, 2, right, 4};
}

- (double)a:(int)a b:(double)b c:(int)c d:(int)d e:(int)e f:(int)f g:(int)g h:(int)h i:(float)i
{
    printf("%d %g %d %d %d %d %d %d %g\n", a, b, c, d, e, f, g, h, i);
    return b;
}

- (void)dealloc
{
    TRACE();
    [super dealloc];
}
@end

@interface Square : Shape
@end

@implementation Square
- (struct box)boxFrom:(long)left to:(long)right
{
    return [super boxFrom:left + 1 to:right];
}
@end

static void pass_arguments(void)
{
    Shape *square = [[Square alloc] init];
    SHOW("%g", [square a:1 b:2.5 c:3 d:4 e:5 f:6 g:7 h:8 i:9.5f]);
    SHOW("%g", [(Shape *)nil a:1 b:2.5 c:3 d:4 e:5 f:6 g:7 h:8 i:9.5f]);
    struct box box = [square boxFrom:10 to:30];
    printf("%ld %ld %ld %ld\n", box.left, box.top, box.right, box.bottom);
    SHOW("%d", [square isKindOfClass:[Shape class]]);
    SHOW("%d", [square respondsToSelector:@selector(label)]);
    @autoreleasepool {
        square.label = [[Shape new] autorelease];
    }
    SHOW("%lu", [square.label retainCount]);
    square.label = nil;
}

static void count_references(void)
{
    id shape = [Shape new];
    const int steps[] = {0, 2, 252, 1, 200, -150, -49, -1, -1, -254};
    for (unsigned i = 0; i < sizeof steps / sizeof *steps; i++) {
        for (int n = 0; n < steps[i]; n++)
            [shape retain];
        for (int n = 0; n > steps[i]; n--)
            [shape release];
        uintptr_t isa = *(uintptr_t *)(void *)shape;
        printf("count=%lu nonpointer=%lu side=%lu inline=%lu\n", [shape retainCount], isa & 1,
               isa >> 55 & 1, isa >> 56);
    }
    [shape release];
}

void _objc_registerTaggedPointerClass(unsigned short tag, Class cls);
extern uintptr_t objc_debug_taggedpointer_obfuscator;

#ifdef __arm64__
extern uint8_t objc_debug_tag60_permutations[8];

static id tagged(uintptr_t tag, uintptr_t payload)
{
    uintptr_t bits = tag < 8 ? objc_debug_tag60_permutations[tag] : (tag - 8) << 55 | 7;
    bits |= 1UL << 63 | payload << 3;
    return (id)(tag < 136 ? bits ^ objc_debug_taggedpointer_obfuscator : bits);
}
#else
static id tagged(uintptr_t tag, uintptr_t payload)
{
    uintptr_t bits = tag < 8 ? payload << 4 | tag << 1 | 1 : payload << 12 | (tag - 8) << 4 | 15;
    return (id)(bits ^ objc_debug_taggedpointer_obfuscator);
}
#endif

static void tag_pointers(void)
{
    SHOW("%d", objc_debug_taggedpointer_obfuscator != 0);
    _objc_registerTaggedPointerClass(3, [Shape class]);
    _objc_registerTaggedPointerClass(20, [Square class]);
    _objc_registerTaggedPointerClass(140, [NSObject class]);
    SHOW("%s", object_getClassName(tagged(3, 42)));
    SHOW("%s", object_getClassName(tagged(20, 42)));
    SHOW("%s", object_getClassName(tagged(140, 42)));
    SHOW("%s", object_getClassName(tagged(4, 42)));
    SHOW("%ld", [[tagged(20, 42) retain] boxFrom:1 to:2].left);
}

int main(void)
{
    pass_arguments();
    count_references();
    tag_pointers();
    return 0;
}
