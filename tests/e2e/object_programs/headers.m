/* Objects in every state that an isa records, and tagged pointers. */
#include "truth.h"

@interface Thing : NSObject
@end
@implementation Thing
- (void)dealloc
{
    note_object("dying", self);
    fflush(NULL);
    inspect();
    [super dealloc];
}
@end

@interface Tagged : NSObject
- (const char *)name;
@end
@implementation Tagged
- (const char *)name
{
    return "Tagged";
}
@end

static id retained(const char *label, int times)
{
    id object = [Thing new];
    while (times--)
        [object retain];
    note_object(label, object);
    FACT("\"object\": \"%s\", \"retain_count\": %lu", label,
         RUNTIME(uintptr_t (*)(id), "_objc_rootRetainCount")(object));
    return object;
}

/* objc4 makes these in an inline function. A message vouches for the tag's bits. */
static uintptr_t pack(uintptr_t tag, uintptr_t payload)
{
    uintptr_t obfuscator = *RUNTIME(uintptr_t *, "objc_debug_taggedpointer_obfuscator");
#ifdef __x86_64__
    return (tag < 8 ? payload << 4 | tag << 1 | 1 : payload << 12 | (tag - 8) << 4 | 15) ^
           obfuscator;
#else
    const uint8_t *slots = RUNTIME(uint8_t *, "objc_debug_tag60_permutations");
    if (!slots)
        return (payload | (tag < 8 ? (8 | tag) << 60 : (0xf00 | (tag - 8)) << 52)) ^ obfuscator;
    return (1UL << 63 | payload << 3 | (tag < 8 ? slots[tag] : (tag - 8) << 55 | 7)) ^
           (tag < 136 ? obfuscator : 0);
#endif
}

static void note_tagged(const char *label, IMP name, unsigned short tag, uintptr_t payload)
{
    Class cls = objc_allocateClassPair([Tagged class], label, 0);
    class_addMethod(cls, @selector(name), name, "r*16@0:8");
    objc_registerClassPair(cls);
    RUNTIME(void (*)(unsigned short, Class), "_objc_registerTaggedPointerClass")(tag, cls);
    Tagged *object = (id)pack(tag, payload);
    FACT("\"object\": \"%s\", \"address\": \"%p\", \"class\": \"%s\", \"payload\": \"0x%lx\"",
         label, (void *)object, [object name], payload);
}

/* A message finds the class, not object_getClass(): a recent clang, compiling objc4-838 or older,
 * takes `this` to be aligned and drops the tag. */
#define DEFINE_NAME(tag)                \
    static const char *name_##tag(void) \
    {                                   \
        return "Tag" #tag;              \
    }
#define NOTE_TAGGED(tag, payload) note_tagged("Tag" #tag, (IMP)name_##tag, tag, payload)

DEFINE_NAME(0)
DEFINE_NAME(3)
DEFINE_NAME(6)
DEFINE_NAME(8)
DEFINE_NAME(135)
DEFINE_NAME(200)

int main(void)
{
    retained("fresh", 0);
    retained("held", 41);
    retained("overflowed", 300);

    id associated = retained("associated", 0), weak = retained("weak", 0), slot;
    void (*associate)(id, const void *, id, uintptr_t) =
        RUNTIME(void *, "objc_setAssociatedObject");
    id (*init_weak)(id *, id) = RUNTIME(void *, "objc_initWeak");
    if (associate)
        associate(associated, "key", weak, 0);
    if (init_weak)
        init_weak(&slot, weak);
    FACT("\"object\": \"associated\", \"supported\": %d", associate != NULL);
    FACT("\"object\": \"weak\", \"supported\": %d", init_weak != NULL);

    NOTE_TAGGED(0, 0);
    NOTE_TAGGED(3, 0xfedcba987654321);
    NOTE_TAGGED(6, 42);
    NOTE_TAGGED(8, 0xfffffffffffff);
    NOTE_TAGGED(135, 0x123456789);
    NOTE_TAGGED(200, 0xabc);
    FACT("\"object\": \"unregistered\", \"address\": \"%p\"", (void *)pack(5, 1));
    [[Thing new] release];
}
