// A class or metaclass, with its class_ro_t, class_rw_t and class_rw_ext_t.
#pragma once

#include "objc/runtime.h"

typedef struct ol_class ol_class;
typedef OL_VECTOR(ol_class *) ol_class_list;

struct ol_class {
    ol_addr address;
    const char *name;         // readable; NULL if it cannot be read or has not been made yet
    const char *mangled_name; // as the runtime has it
    const char *fault;        // why it could not be read whole, or NULL
    ol_image *image;          // that defines it; NULL if it was made at run time
    ol_class *metaclass;      // NULL for a metaclass. A realized class with no `fault` has one
    ol_class *superclass;     // NULL for a metaclass. The chain always ends
    ol_class *replacement;    // the future or relocated class that the runtime uses instead
    ol_addr ro, rw, rw_ext;
    uint32_t ro_flags, rw_flags;
    bool is_metaclass;
    bool is_swift, is_stable_swift, is_stub;
    bool is_disabled; // a weak-linked superclass is missing
    bool is_nonlazy;  // set once its image's lists have been read

    // Private to class.c.
    uint8_t link_state;
    bool has_ro_from_file;
    ol_addr superclass_pointer, name_pointer;
};

// From this size of __objc_const on, an image's class names are taken from its file.
enum { OL_LARGE_CONST_SECTION = 32 * 1024 };

// Reads these classes, their metaclasses and their superclasses together, a level at a time.
// Returns what ol_class_at() gives for each address.
ol_class **ol_read_classes(ol_model *model, ol_addresses addresses);
// The class that the runtime means by `address`, which is read now if it has not been.
// NULL only for address 0; one that cannot be read has a `fault`.
ol_class *ol_class_at(ol_model *model, ol_addr address);
// Like it, but NULL if the class has not been read.
ol_class *ol_class_if_read(ol_model *model, ol_addr address);

// The stripped pointer at this offset of the class's ro, with its tag bits.
ol_addr ol_ro_pointer(ol_model *model, const ol_class *cls, size_t offset);

static inline bool ol_class_is_realized(const ol_class *cls)
{
    return cls->rw_flags & OL_RW_REALIZED;
}

// For files: the library, not on disk, that has the real class of which this is only the name.
static inline const char *ol_absent_library_of(const ol_model *model, const ol_class *cls)
{
    return ol_placeholder_library(model->target, cls->address);
}

// Whether `cls` is `ancestor` or below it.
static inline bool ol_class_inherits(const ol_class *cls, const ol_class *ancestor)
{
    while (cls && cls != ancestor)
        cls = cls->superclass;
    return cls;
}

// The name, or the address for a class that has none.
const char *ol_class_label(ol_arena *arena, const ol_class *cls);
