#include "checkpoint.h"
#include "mini_objc.h"

/* Prints what the runtime says of these classes, which realizes them, then reaches a
 * checkpoint. The list ends with NULL. */
void report(const char *label, const char *const *class_names);
#define REPORT(label, ...) report(label, (const char *const[]){__VA_ARGS__, NULL})

/* Each method returns its own name. */
#define NAMED            \
    {                    \
        return __func__; \
    }

@protocol Drawing
- (const char *)draw;
@end

/* Has a +load. The app extends it and swizzles it, so it gets an rw_ext. */
@interface View : NSObject <Drawing>
@property(readonly) const char *title;
- (const char *)layout;
+ (const char *)kind;
@end

/* Lazy, and only the system extends it. */
@interface Label : NSObject
- (const char *)draw;
@end

/* Lazy, with no lists of its own, and first used at the end of main. */
@interface Blank : NSObject
@end
