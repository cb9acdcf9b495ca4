#include "class_names.h"

#include "api.h"
#include "class.h"
#include "locks.h"
#include "log.h"

typedef const char *lazy_class_namer(Class cls);

static const char *no_name(Class cls)
{
    (void)cls;
    return NULL;
}

static lazy_class_namer *name_lazily SYMBOL("__ZL18LazyClassNamerHook") = no_name;

EXPORT void objc_setHook_lazyClassNamer(lazy_class_namer *hook, lazy_class_namer **previous)
{
    *previous = name_lazily;
    name_lazily = hook;
}

const char *class_mangled_name(Class cls)
{
    struct class_ro *ro = class_ro(cls);
    if (ro->name)
        return ro->name;
    if (class_is_meta(cls))
        return class_mangled_name(ro->nonmeta);
    const char *name = name_lazily(cls);
    if (!name)
        fatal("Lazily named class %p wasn't named by lazy name handler", (void *)cls);
    ro->name = class_ro(class_isa(cls))->name = name;
    return name;
}

struct span {
    const char *text;
    int length;
};

// Reads a length and that many characters, as in "5Shape".
static bool read_counted(const char **cursor, struct span *out)
{
    enum { LONGEST = 4096 };
    int length = 0;
    for (; **cursor >= '0' && **cursor <= '9' && length < LONGEST; ++*cursor)
        length = length * 10 + (**cursor - '0');
    if (!length || strnlen(*cursor, length) < (size_t)length)
        return false;
    *out = (struct span){*cursor, length};
    *cursor += length;
    return true;
}

// objc4 knows only the mangling of a plain class at the top level of a module.
static char *copy_swift_readable_name(const char *mangled)
{
    if (strncmp(mangled, "_TtC", 4) != 0)
        return NULL;
    const char *cursor = mangled + 4;
    struct span module = {"Swift", 5};
    struct span type;
    if (*cursor == 's')
        cursor++;
    else if (!read_counted(&cursor, &module))
        return NULL;
    if (!read_counted(&cursor, &type) || *cursor)
        return NULL;
    char *name;
    asprintf(&name, "%.*s.%.*s", module.length, module.text, type.length, type.text);
    return name;
}

char *copy_swift_mangled_name(const char *name)
{
    const char *dot = strchr(name, '.');
    if (!dot || dot == name || !dot[1] || strchr(dot + 1, '.'))
        return NULL;
    int module_length = (int)(dot - name);
    const char *type = dot + 1;
    char *mangled;
    if (strncmp(name, "Swift.", 6) == 0)
        asprintf(&mangled, "_TtCs%zu%s", strlen(type), type);
    else
        asprintf(&mangled, "_TtC%d%.*s%zu%s", module_length, module_length, name, strlen(type),
                 type);
    return mangled;
}

static const char *readable(const char *mangled)
{
    const char *name = copy_swift_readable_name(mangled);
    return name ? name : mangled;
}

// The strings made here are leaked, which only a run with logging on pays for.
const char *class_name_for_log(Class cls)
{
    if (class_is_realized(cls) && !class_is_swift(cls))
        return class_ro(cls)->name;
    if (!class_is_stub(cls) && class_ro(cls)->name)
        return readable(class_ro(cls)->name);
    char *placeholder;
    asprintf(&placeholder, "<%s class %p>", class_is_stub(cls) ? "stub" : "lazily named",
             (void *)cls);
    return placeholder;
}

// As in objc4, this gives an rw_ext, to keep the answer in, to any realized class that might be
// Swift's. That includes every metaclass, since those do not carry the Swift bits.
EXPORT const char *class_getName(Class cls)
{
    if (!cls)
        return "nil";
    const char *mangled = class_mangled_name(cls);
    if (!class_is_realized(cls))
        return readable(mangled);
    if (!class_is_swift(cls) && !class_is_meta(cls))
        return mangled;
    lock_runtime();
    struct class_rw_ext *ext = class_ensure_ext(cls);
    if (!ext->demangled_name)
        ext->demangled_name = readable(mangled);
    unlock_runtime();
    return ext->demangled_name;
}

EXPORT const char *objc_debug_class_getNameRaw(Class cls)
{
    return cls ? class_mangled_name(cls) : "nil";
}
