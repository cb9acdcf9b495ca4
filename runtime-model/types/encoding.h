// Objective-C type encodings, parsed into a tree.
#pragma once

#include "base/bytes.h"

typedef enum {
    OL_TYPE_UNKNOWN, // one that the compiler cannot encode, such as a vector
    OL_TYPE_FUNCTION,
    OL_TYPE_VOID,
    OL_TYPE_BOOL,
    OL_TYPE_SIGNED,
    OL_TYPE_UNSIGNED,
    OL_TYPE_FLOAT,
    OL_TYPE_LONG_DOUBLE,
    OL_TYPE_STRING,
    OL_TYPE_SELECTOR,
    OL_TYPE_CLASS,
    OL_TYPE_OBJECT,
    OL_TYPE_BLOCK,
    OL_TYPE_POINTER,
    OL_TYPE_BIT_FIELD,
    OL_TYPE_COMPLEX,
    OL_TYPE_ARRAY,
    OL_TYPE_STRUCT,
    OL_TYPE_UNION,
} ol_type_kind;

typedef struct ol_type ol_type;

typedef struct {
    const char *name; // "" if the encoding gives none
    const ol_type *type;
} ol_member;

typedef OL_VECTOR(ol_member) ol_members;

struct ol_type {
    ol_type_kind kind;
    // A scalar's C spelling, a struct's tag, or an object's "Class<P><Q>". "" if there is none.
    const char *name;
    const char *qualifiers; // such as "const " or "oneway "; "" if there are none
    bool is_atomic;
    uint8_t size;           // of a scalar that is the same on every 64-bit target; else 0
    uint32_t count;         // of an array's or a complex number's elements; a bit-field's width
    const ol_type *element; // of those, and what a pointer points at
    ol_members members;     // of a struct or union; a block's result, itself and its arguments
};

// Code that walks a tree may recurse: the parser refuses what is deeper or longer than this.
enum { OL_TYPE_DEPTH_LIMIT = 64, OL_ENCODING_LIMIT = 16 * 1024 };

// NULL if the encoding is NULL, empty, malformed or past a limit.
const ol_type *ol_parse_type(ol_arena *arena, const char *encoding);
// A method's result, self, _cmd and arguments. Empty where the other gives NULL.
ol_members ol_parse_signature(ol_arena *arena, const char *types);
