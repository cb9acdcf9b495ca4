// Where objc4 keeps things. What the compiler emits is ABI and is constant here; what is private
// to the runtime is a row of the generation table in layout.c.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OL_CLASS_ISA = 0, OL_CLASS_SUPERCLASS = 8, OL_CLASS_BITS = 32, OL_CLASS_SIZE = 40 };
enum { OL_BITS_SWIFT_LEGACY = 1, OL_BITS_SWIFT_STABLE = 2, OL_SWIFT_IS_LEGACY = 1 };
// A Swift stub's first word is below this, and it has no other field of a class.
enum { OL_STUB_ISA_LIMIT = 16 };

enum {
    OL_RO_FLAGS = 0,
    OL_RO_INSTANCE_START = 4,
    OL_RO_INSTANCE_SIZE = 8,
    OL_RO_NAME = 24,
    OL_RO_METHODS = 32,
    OL_RO_PROTOCOLS = 40,
    OL_RO_IVARS = 48,
    OL_RO_PROPERTIES = 64,
    OL_RO_SIZE = 72,
};
enum { OL_RO_META = 1, OL_RO_ROOT = 2, OL_RO_HAS_SWIFT_INITIALIZER = 0x40 };

enum {
    OL_CATEGORY_NAME = 0,
    OL_CATEGORY_CLASS = 8,
    OL_CATEGORY_INSTANCE_METHODS = 16,
    OL_CATEGORY_CLASS_METHODS = 24,
    OL_CATEGORY_PROTOCOLS = 32,
    OL_CATEGORY_PROPERTIES = 40,
    OL_CATEGORY_SIZE = 48,
    OL_CATEGORY_CLASS_PROPERTIES = 48, // there only if the image's flags say so
};

// The compiler never sets the first two in an ro, so they also tell an rw from an ro.
#define OL_RW_REALIZED (1U << 31)
#define OL_RW_FUTURE (1U << 30)
#define OL_RW_INITIALIZED (1U << 29)  // on the metaclass
#define OL_RW_INITIALIZING (1U << 28) // on the metaclass
#define OL_RW_CONSTRUCTING (1U << 26)
#define OL_RW_CONSTRUCTED (1U << 25)
#define OL_RW_LOADED (1U << 23) // scheduled for +load, which may not have run

#define OL_ROOT_CLASS_SYMBOL "OBJC_CLASS_$_NSObject"
// Local symbols of bools: +load methods are being called; the launch's categories have been read.
#define OL_LOADING_SYMBOL "_ZZ17call_load_methodsE7loading"
#define OL_FIRST_PASS_SYMBOL "_ZL26didInitialAttachCategories"

typedef struct {
    uint8_t ro_or_ext, first_subclass, next_sibling;
} ol_rw_layout;

typedef struct {
    uint8_t ro, methods, properties, protocols;
} ol_rw_ext_layout;

typedef struct {
    unsigned first_release;
    const char *releases;     // of objc4, as far as its source is published
    const char *first_export; // a symbol that no earlier generation exports
    ol_rw_layout rw;
    ol_rw_ext_layout rw_ext;
    uint8_t header_rw; // where a header_info has its link to the next
} ol_generation;

// The releases that changed a meaning, and no layout.
enum {
    OL_SINCE_RELATIVE_METHODS = 787,
    OL_SINCE_COUNT_FROM_ZERO = 818, // an isa's extra_rc includes the first reference
    OL_SINCE_BASE_SELECTOR = 838,   // the shared cache's lists no longer count names from the entry
    OL_SINCE_DYLD4 = 838,
    OL_SINCE_OPTION_WORDS = 876, // other values than YES turn an option on
    OL_LAST_PUBLISHED = 951,
};

// Newest first.
extern const ol_generation ol_generations[];
extern const size_t ol_generation_count;
