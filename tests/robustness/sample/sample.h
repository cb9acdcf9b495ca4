#include "mini_objc.h"

@protocol Ringing
- (void)ring;
@end

struct Frame {
    double origin[2];
    struct {
        short width, height;
    } size;
    id owner;
};

@interface Base : NSObject <Ringing> {
@public
    struct Frame frame;
    union {
        int whole;
        char parts[4];
    } either;
    unsigned flag : 3;
    const char *title;
    SEL action;
    Class kind;
    void (*callback)(void);
}
@property(nonatomic) float volume;
@end

__attribute__((weak_import))
@interface Absent : NSObject
@end

#define LOAD     \
    +(void)load  \
    {            \
        TRACE(); \
    }

static inline void exchange(Class cls, SEL one, SEL other)
{
    method_exchangeImplementations(class_getInstanceMethod(cls, one),
                                   class_getInstanceMethod(cls, other));
}
