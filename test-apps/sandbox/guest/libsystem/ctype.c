// The table that Darwin's inline isdigit and its kin index, for the C locale.
#include "libsystem.h"

enum {
    ALPHA = 0x100,
    DIGIT = 0x400,
    GRAPH = 0x800,
    LOWER = 0x1000,
    SPACE = 0x4000,
    UPPER = 0x8000,
    HEX = 0x10000,
    PRINT = 0x40000,
    VISIBLE = GRAPH | PRINT,
};

const struct {
    char unused[60];
    uint32_t types[256];
} _DefaultRuneLocale = {
    .types['\t' ... '\r'] = SPACE,
    .types[' '] = SPACE | PRINT,
    .types['!' ... '/'] = VISIBLE,
    .types['0' ... '9'] = VISIBLE | DIGIT | HEX,
    .types[':' ... '@'] = VISIBLE,
    .types['A' ... 'F'] = VISIBLE | ALPHA | UPPER | HEX,
    .types['G' ... 'Z'] = VISIBLE | ALPHA | UPPER,
    .types['[' ... '`'] = VISIBLE,
    .types['a' ... 'f'] = VISIBLE | ALPHA | LOWER | HEX,
    .types['g' ... 'z'] = VISIBLE | ALPHA | LOWER,
    .types['{' ... '~'] = VISIBLE,
};

int __maskrune(unsigned c, unsigned long mask)
{
    return c < 256 ? (int)(_DefaultRuneLocale.types[c] & mask) : 0;
}
