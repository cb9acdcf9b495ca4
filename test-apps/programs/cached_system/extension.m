/* Compiled once for each NAME. */
#include "kit.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

// clang-format off
@protocol JOIN(NAME, Protocol)
@end

@interface JOIN(NAME, Thing) : View
@end
@implementation JOIN(NAME, Thing)
+ (void)load { LOAD_BEGAN(); REPORT(__func__, "View"); }
@end

#define EXTEND(cls, ...)                                    \
    @interface cls (NAME) <JOIN(NAME, Protocol)>            \
    @property(readonly) const char *JOIN(from, NAME);       \
    @property(class, readonly) const char *JOIN(for, NAME); \
    @end                                                    \
    @implementation cls (NAME)                              \
    - (const char *)JOIN(from, NAME) NAMED                  \
    + (const char *)JOIN(for, NAME) NAMED                   \
    - (const char *)draw NAMED                              \
    __VA_ARGS__                                             \
    @end

EXTEND(View, + (void)load { LOAD_BEGAN(); checkpoint(__func__); })
EXTEND(Label)
EXTEND(Blank)
// clang-format on

__attribute__((constructor)) static void JOIN(construct, NAME)(void)
{
    checkpoint(__func__);
}
