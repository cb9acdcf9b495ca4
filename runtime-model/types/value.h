// The values in an instance's ivars.
#pragma once

#include "objc/ivars.h"
#include "types/identity.h"
#include "types/shape.h"

typedef enum {
    OL_VALUE_RAW, // bytes that cannot be interpreted with certainty
    OL_VALUE_INTEGER,
    OL_VALUE_BOOL,
    OL_VALUE_FLOAT,
    OL_VALUE_POINTER,
    OL_VALUE_LIST,
} ol_value_kind;

typedef struct ol_datum ol_datum;

struct ol_datum {
    ol_value_kind kind;
    const ol_type *type;  // NULL if the encoding is missing or malformed
    uint64_t low, high;   // an integer's magnitude, a bool or a pointer
    bool is_negative;     // of an integer
    double real;          // exact
    const char *referent; // what a pointer points at, in a few words; NULL if that is not known
    const char *reason;   // why it is raw
    const uint8_t *bytes; // NULL if they cannot be read
    ol_datum *parts;      // a struct's members, an array's elements
    uint32_t count;       // of those bytes or parts
    uint32_t left_out;    // how many more there are, past a limit
};

typedef struct {
    ol_ivar ivar;
    const ol_class *declared_in;
    ol_datum *value;
    bool is_cut; // some part of the value has something left out
} ol_ivar_value;

typedef OL_VECTOR(ol_ivar_value) ol_ivar_values;

enum {
    OL_ELEMENT_LIMIT = 4096,        // of one array, and the bytes of one raw value
    OL_IVAR_COST_LIMIT = 65536,     // of one ivar: its values and raw bytes
    OL_OBJECT_COST_LIMIT = 1 << 19, // of all of them, with their encodings
};

// The root class's first. `object` is an OL_IS_INSTANCE.
ol_ivar_values ol_read_ivar_values(ol_model *model, const ol_identity *object);
uint32_t ol_instance_size(ol_model *model, const ol_class *cls);
