// The runtime's private tables and class flags at several stops, read from memory.
#include "peek.h"

@interface Eager : NSObject
@end
@interface Sleeper : NSObject
@end
@interface Napper : Eager
@end

enum { META = 1 << 2, REQUIRES_RAW_ISA = 1 << 13 };

typedef const char *describer(uintptr_t bucket);

static const char *joined(const char *a, const char *separator, const char *b)
{
    char *text = malloc(256);
    snprintf(text, 256, "%s%s%s", a, separator, b);
    return text;
}

static void dump_buckets(const char *symbol, uintptr_t bucket, uint32_t bucket_count, size_t size,
                         uint32_t entry_count, describer *describe)
{
    const char *entries[64];
    unsigned count = 0;
    for (uint32_t i = 0; i < bucket_count; i++, bucket += size)
        if (WORD(bucket, 0) < (uintptr_t)-2)
            entries[count++] = describe(bucket);
    printf("%u in ", entry_count);
    print_sorted(symbol, entries, count);
}

static void dump_dense_map(const char *symbol, size_t bucket_size, describer *describe)
{
    uintptr_t map = runtime_symbol(symbol);
    dump_buckets(symbol, WORD(map, 0), U32(map, 16), bucket_size, U32(map, 8), describe);
}

static void dump_map_table(const char *symbol, describer *describe)
{
    uintptr_t table = WORD(runtime_symbol(symbol), 0);
    if (table)
        dump_buckets(symbol, WORD(table, 16), U32(table, 12) + 1, 16, U32(table, 8), describe);
}

static const char *class_key(uintptr_t bucket)
{
    return label_of(WORD(bucket, 0));
}

static const char *class_value(uintptr_t bucket)
{
    return label_of(WORD(bucket, 8));
}

static const char *name_key(uintptr_t bucket)
{
    return (char *)WORD(bucket, 0);
}

static const char *class_pair(uintptr_t bucket)
{
    return joined(class_key(bucket), "->", class_value(bucket));
}

static const char *replaced_imp(uintptr_t bucket)
{
    return joined(sel_getName(method_getName((Method)WORD(bucket, 0))), "->",
                  symbol_at((void *)WORD(bucket, 8)));
}

static const char *image_name(uintptr_t image)
{
    Dl_info info;
    dladdr((void *)(image + WORD(image, 0)), &info);
    return info.dli_fname;
}

static const char *waiting_categories(uintptr_t bucket)
{
    int is_array = WORD(bucket, 16) & 1;
    uintptr_t entry = is_array ? WORD(bucket, 8) : bucket + 8;
    const char *text = joined(class_key(bucket), "=", is_array ? "array" : "inline");
    for (uint32_t n = is_array ? U32(bucket, 16) >> 1 : 1; n; n--, entry += 16) {
        text = joined(text, ",", (char *)WORD(WORD(entry, 0), 0));
        text = joined(text, " in ", image_name(WORD(entry, 8)));
    }
    return text;
}

static void dump_method_lists(uintptr_t lists)
{
    uint32_t count = lists & 1 ? U32(lists - 1, 0) : lists != 0;
    for (uint32_t i = 0; i < count; i++) {
        uintptr_t list = lists & 1 ? WORD(lists - 1, 8 + 8 * i) : lists;
        printf(" [%x]", U32(list, 0));
    }
}

static void dump_tree(uintptr_t cls, int depth)
{
    for (; cls; cls = WORD(data_of(cls), 24)) {
        uintptr_t rw = data_of(cls), ro = ro_of(cls), ext = WORD(rw, 8) - 1;
        printf("%*s%s top bits=%lx swift bits=%lx rw=%x ro=%x size=%u..%u", depth, "",
               label_of(cls), WORD(cls, 32) >> 47, WORD(cls, 32) & 3, U32(rw, 0), U32(ro, 0),
               U32(ro, 4), U32(ro, 8));
        printf(" cache=%x", FIELD(unsigned short, cls, 28) & (META | REQUIRES_RAW_ISA));
        if (WORD(rw, 8) & 1) {
            printf(" ext version=%u named=%d", U32(ext, 40), WORD(ext, 32) != 0);
            dump_method_lists(WORD(ext, 8));
        }
        printf("\n");
        dump_tree(WORD(rw, 16), depth + 1);
    }
}

static void dump_load_state(const char *stop)
{
    static const char *const words[] = {
        "__ZL21loadable_classes_used", "__ZL26loadable_classes_allocated",
        "__ZL24loadable_categories_used", "__ZL29loadable_categories_allocated"};
    printf("%s:", stop);
    for (unsigned i = 0; i < sizeof words / sizeof *words; i++)
        printf(" %u", U32(runtime_symbol(words[i]), 0));
    printf(" lists=%d,%d loading=%d attached=%d locks=%d,%d\n",
           WORD(runtime_symbol("__ZL16loadable_classes"), 0) != 0,
           WORD(runtime_symbol("__ZL19loadable_categories"), 0) != 0,
           FIELD(char, runtime_symbol("__ZZ17call_load_methodsE7loading"), 0),
           FIELD(char, runtime_symbol("__ZL26didInitialAttachCategories"), 0),
           U32(runtime_symbol("_runtimeLock"), 0) != 0,
           U32(runtime_symbol("_loadMethodLock"), 0) != 0);
}

static void dump(const char *stop)
{
    dump_load_state(stop);
    printf("generation %lu\n",
           WORD(runtime_symbol("_objc_debug_realized_class_generation_count"), 0));
    dump_tree(WORD(runtime_symbol("__ZL19_firstRealizedClass"), 0), 0);
    for (uintptr_t image = WORD(runtime_symbol("_FirstHeader"), 0); image;
         image = WORD(image, 80) & ~3UL)
        printf("image %s flags=%lu\n", image_name(image), WORD(image, 80) & 3);
    dump_map_table("_gdb_objc_realized_classes", class_value);
    dump_map_table("__ZL17nonmeta_class_map", class_pair);
    dump_map_table("__ZL22future_named_class_map", class_value);
    dump_map_table("__ZZL9protocolsvE12protocol_map", name_key);
    dump_dense_map("__ZN4objcL20unattachedCategoriesE", 24, waiting_categories);
    dump_dense_map("__ZN4objcL16allocatedClassesE", 8, class_key);
    dump_dense_map("__ZZL15remappedClassesbE18remapped_class_map", 16, class_pair);
    dump_dense_map("__ZN4objcL17smallMethodIMPMapE", 16, replaced_imp);
}

@implementation Eager
+ (void)load
{
    dump("class +load");
}

+ (void)initialize
{
    dump_tree(WORD(runtime_symbol("__ZL19_firstRealizedClass"), 0), 0);
}
@end

@implementation Eager (Extra)
+ (void)load
{
    dump_load_state("category +load");
}
@end

@implementation Sleeper
@end

@implementation Sleeper (First)
- (void)first
{
}
@end

@implementation Sleeper (Second)
+ (void)second
{
}

- (void)second
{
}
@end

@implementation Napper
@end

static void replacement(void) {}

int main(void)
{
    Class made = objc_allocateClassPair([Eager class], "Made", 0);
    objc_registerClassPair(made);
    objc_allocateClassPair(made, "Unregistered", 0);
    objc_duplicateClass(objc_getClass("Sleeper"), "Twin", 0);
    objc_getFutureClass("Promised");
    objc_getFutureClass("NeverComes");
    class_getName(made);
    class_getName(object_getClass((id)made));
    method_setImplementation(class_getInstanceMethod(made, @selector(hash)), replacement);
    class_addMethod(made, @selector(first), replacement, "v@:");
    dlopen("@rpath/rival.bundle", RTLD_NOW);
    dump("after dlopen");
    free(objc_copyClassList(NULL));
    dump("all realized");
    return 0;
}
