/* One object with an ivar of every kind of type. */
#include "truth.h"

struct Point {
    double x, y;
};
struct Mixed {
    char tag;
    short counts[3];
    id owner;
    struct Point corner;
    long double extent;
    _Bool last;
};
union Either {
    int whole;
    char parts[6];
};
struct Holder {
    char before;
    union Either either;
    char after;
};
struct __attribute__((packed)) Packed {
    char tag;
    int count;
};
struct Flags {
    unsigned low : 3, high : 7;
};
typedef float Vector __attribute__((vector_size(16)));

@interface Base : NSObject {
@public
    char letter;
    long inherited;
}
@end
@implementation Base
@end

@interface Sample : Base {
@public
    unsigned char byte;
    short small;
    unsigned long long largest;
    long long least;
    __int128 wide;
    float single, infinite;
    double tenth, undefined, tiny;
    long double exact, inexact;
    _Complex double rotation;
    _Atomic int counter;
    BOOL yes;
    _Bool no;
    int grid[3][2];
    struct Mixed mixed;
    struct Holder holder;
    struct Packed packed;
    struct Flags flags;
    Vector vector;
    unsigned first : 3, second : 9;
    Base *friend;
    id nothing, dangling, class_as_object;
    Class kind;
    SEL action;
    const char *text;
    void (*callback)(void);
    void *sentinel;
    int many[100000];
}
@end
@implementation Sample
@end

#define VALUE(name, format, ...) FACT("\"ivar\": \"" #name "\", \"value\": " format, __VA_ARGS__)
#define SET(name, format, assigned) (it->name = assigned, VALUE(name, format, it->name))
#define POINTER(name, assigned, referent) \
    (it->name = assigned, VALUE(name, "\"%p\", \"referent\": \"%s\"", (void *)it->name, referent))
#define RAW(name) VALUE(name, "{\"bytes\": \"%s\"}", hex(&it->name, sizeof it->name))

static const char *hex(const void *bytes, size_t size)
{
    char *text = calloc(size + 1, 2);
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
    return text;
}

static void set_numbers(Sample *it)
{
    SET(letter, "%d", -65);
    SET(inherited, "%ld", -(1L << 40));
    SET(byte, "%d", 200);
    SET(small, "%d", -32768);
    SET(largest, "%llu", ~0ULL);
    SET(least, "%lld", -__LONG_LONG_MAX__ - 1);
    it->wide = (__int128)-1000000000000000000 * 1000000000000000000;
    VALUE(wide, "-1%036d", 0);
    SET(single, "%.17g", 0.1F);
    SET(tenth, "%.17g", 0.1 + 0.2);
    SET(tiny, "%.17g", __DBL_DENORM_MIN__);
    SET(infinite, "\"%g\"", -__builtin_inff());
    SET(undefined, "\"%g\"", __builtin_nan(""));
    it->exact = -1234.5625L;
    VALUE(exact, "%.17g", -1234.5625);
    it->inexact = 0.1L;
    if (sizeof(long double) == sizeof(double))
        VALUE(inexact, "%.17g", 0.1);
    else
        RAW(inexact);
    it->rotation = __builtin_complex(1.5, -2.5);
    VALUE(rotation, "[%g, %g]", __real__ it->rotation, __imag__ it->rotation);
    SET(counter, "%d", 77);
    SET(yes, "%d", YES);
    SET(no, "%d", 0);
}

static void set_aggregates(Sample *it)
{
    memcpy(it->grid, (int[]){1, -2, 3, -4, 5, -6}, sizeof it->grid);
    VALUE(grid, "[[%d, %d], [%d, %d], [%d, %d]]", it->grid[0][0], it->grid[0][1], it->grid[1][0],
          it->grid[1][1], it->grid[2][0], it->grid[2][1]);
    struct Mixed *m = &it->mixed;
    *m = (struct Mixed){'m', {7, 8, -9}, it, {0.25, -1e300}, 2.5L, 1};
    VALUE(mixed,
          "[%d, [%d, %d, %d], \"%p\", [%.17g, %.17g], 2.5, %d], "
          "\"referent\": [null, [null, null, null], \"%s\", [null, null], null, null]",
          m->tag, m->counts[0], m->counts[1], m->counts[2], (void *)m->owner, m->corner.x,
          m->corner.y, m->last, object_getClassName(m->owner));
    it->holder = (struct Holder){1, {0x01020304}, 2};
    VALUE(holder, "[%d, {\"bytes\": \"%s\"}, %d]", it->holder.before,
          hex(&it->holder.either, sizeof it->holder.either), it->holder.after);
    it->packed = (struct Packed){1, 2};
    RAW(packed);
    it->flags = (struct Flags){5, 100};
    RAW(flags);
    it->vector = (Vector){1, 2, 3, 4};
    RAW(vector);
    it->first = 5;
    it->second = 300;
    VALUE(second, "{\"bytes\": \"%s\"}",
          hex((char *)it + ivar_getOffset(class_getInstanceVariable([it class], "second")), 2));
    for (int i = 0; i < 5000; i++)
        it->many[i] = -i;
}

static void set_pointers(Sample *it)
{
    POINTER(friend, [Base new], object_getClassName(it->friend));
    POINTER(class_as_object, [Base class], "class Base");
    POINTER(kind, [Sample class], class_getName(it->kind));
    POINTER(action, @selector(take:with:), sel_getName(it->action));
    POINTER(text, "tab\there\033[2J", "tab\\there\\u001b[2J");
    POINTER(callback, inspect, "inspect");
    SET(dangling, "\"%p\"", (id)calloc(1, 64));
    SET(sentinel, "\"%p\"", (void *)-1);
    VALUE(nothing, "%s", it->nothing ? "0" : "null");
    VALUE(isa, "\"%p\", \"referent\": \"Sample\"", (void *)object_getClass(it));
}

static void note_ivars(Class cls)
{
    if (!cls)
        return;
    note_ivars(class_getSuperclass(cls));
    unsigned count;
    Ivar *ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count; i++)
        FACT("\"name\": \"%s\", \"declared_in\": \"%s\", \"offset\": %ld", ivar_getName(ivars[i]),
             class_getName(cls), (long)ivar_getOffset(ivars[i]));
}

/* Swift leaves most encodings empty, and 'l' is 32 bits wide even where long is not. */
static void make_class(void)
{
    Class cls = objc_allocateClassPair([Base class], "Made", 0);
    class_addIvar(cls, "opaque", 4, 2, "");
    class_addIvar(cls, "narrow", 4, 2, "l");
    class_addIvar(cls, "garbled", 4, 2, "{x=[");
    objc_registerClassPair(cls);
    id made = [cls new];
    memcpy((char *)made + ivar_getOffset(class_getInstanceVariable(cls, "opaque")),
           (int[]){0x11223344, -5, 6}, 12);
    note_object("made", made);
}

/* An ivar_t begins with pointers to its offset and its name, and follows its list's count. */
static void damage_classes(void)
{
    uintptr_t *ivars[2][4];
    for (int i = 0; i < 2; i++) {
        Class cls = objc_allocateClassPair([Base class], i ? "Miscounted" : "Damaged", 0);
        const char *names[] = {"astray", "unplaced", "nameless", "sound"};
        for (int j = 0; j < 4; j++)
            class_addIvar(cls, names[j], 4, 2, "i");
        objc_registerClassPair(cls);
        for (int j = 0; j < 4; j++)
            ivars[i][j] = (uintptr_t *)class_getInstanceVariable(cls, names[j]);
        note_object(class_getName(cls), [cls new]);
    }
    *(unsigned *)ivars[0][0][0] = 0xfffffffe;
    ivars[0][1][0] = ivars[0][2][1] = 0x10;
    ((unsigned *)ivars[1][0])[-1] = 4000000000;
}

int main(void)
{
    Sample *it = [Sample new];
    note_object("sample", it);
    set_numbers(it);
    set_aggregates(it);
    set_pointers(it);
    note_ivars([Sample class]);
    make_class();
    damage_classes();
    note_object("class", [Sample class]);
    note_object("metaclass", object_getClass([Sample class]));
    FACT("\"object\": \"zeros\", \"address\": \"%p\"", (void *)it->dangling);
    FACT("\"object\": \"text\", \"address\": \"%p\"", (void *)strdup("0 is not an isa"));
    fflush(NULL);
    inspect();
}
