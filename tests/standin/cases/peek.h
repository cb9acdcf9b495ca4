// Reads the runtime's private state as a debugger would: by symbol name and by offset.
#pragma once

#include "common.h"

#define FIELD(type, base, offset) (*(type *)((uintptr_t)(base) + (offset)))
#define WORD(base, offset) FIELD(uintptr_t, base, offset)
#define U32(base, offset) FIELD(uint32_t, base, offset)

// Finds local symbols too, which dlsym does not.
static inline uintptr_t runtime_symbol(const char *name)
{
    enum { LC_SYMTAB = 2, LC_SEGMENT_64 = 0x19 };
    Dl_info info;
    dladdr((void *)objc_getClass, &info);
    uintptr_t header = (uintptr_t)info.dli_fbase, file = 0, symtab = 0, command = header + 32;
    for (uint32_t i = 0; i < U32(header, 16); i++, command += U32(command, 4)) {
        if (U32(command, 0) == LC_SYMTAB)
            symtab = command;
        if (U32(command, 0) == LC_SEGMENT_64 && !strcmp((char *)command + 8, "__LINKEDIT"))
            file = header + WORD(command, 24) - WORD(command, 40);
    }
    for (uint32_t i = 0; i < U32(symtab, 12); i++) {
        uintptr_t entry = file + U32(symtab, 8) + 16 * i;
        if (!strcmp((char *)file + U32(symtab, 16) + U32(entry, 0), name))
            return header + WORD(entry, 8);
    }
    printf("no symbol %s\n", name);
    abort();
}

static inline uintptr_t data_of(uintptr_t cls)
{
    return WORD(cls, 32) & 0x00007ffffffffff8;
}

static inline uintptr_t ro_of(uintptr_t cls)
{
    uintptr_t data = data_of(cls);
    if (!(U32(data, 0) >> 30))
        return data;
    return WORD(data, 8) & 1 ? WORD(WORD(data, 8) - 1, 0) : WORD(data, 8);
}

// "Foo", or "+Foo" for the metaclass. Unlike class_getName, this changes nothing.
static inline const char *label_of(uintptr_t cls)
{
    if (!cls)
        return "nil";
    char *label = malloc(64);
    snprintf(label, 64, "%s%s", U32(ro_of(cls), 0) & 1 ? "+" : "", (char *)WORD(ro_of(cls), 24));
    return label;
}
