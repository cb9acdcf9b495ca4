// The libobjc in the target: which generation it is, its variables, and its pointer masks.
#pragma once

#include "dyld/images.h"
#include "objc/layout.h"

// No process has addresses above it, though a signature may reach below.
#define OL_USER_ADDRESS_MASK 0x00007fffffffffffU

typedef struct ol_runtime {
    const ol_image *image; // NULL for files
    const ol_generation *generation;
    unsigned release;      // 841; if libobjc does not say, the first of its generation
    const char *version;   // such as "objc4-841.13", or the generation's releases
    uint64_t address_mask; // clears a pointer's signature
    // The generation's, unless libobjc's own classes show it elsewhere.
    uint8_t ro_or_ext;
    ol_addr selector_base; // use ol_selector_base()
    bool selector_base_sought;
} ol_runtime;

// Fails if the process has no libobjc, or one that is too old.
ol_runtime *ol_runtime_of(ol_model *model);

static inline ol_addr ol_strip(const ol_runtime *runtime, uint64_t pointer)
{
    return pointer & runtime->address_mask;
}

// The stripped pointer in bytes that have been read.
static inline ol_addr ol_pointer_in(const ol_model *model, const uint8_t *bytes)
{
    return ol_strip(model->runtime, ol_u64(bytes));
}

// The stripped pointer at an address. 0 if it cannot be read.
ol_addr ol_read_pointer(ol_model *model, ol_addr address);
// The same for a class's isa, superclass or bits, whose low bits are flags. 0 if `cls` is.
ol_addr ol_class_field(ol_model *model, ol_addr cls, size_t offset);
// The flags of the rw or, before realization, the ro that a class points at. 0 if unreadable.
uint32_t ol_data_flags(ol_model *model, ol_addr cls);

typedef enum { OL_ROLE_NONE, OL_ROLE_CLASS, OL_ROLE_METACLASS } ol_role;

// What those flags say that it is. Unlike reading it as a class, this reports nothing.
ol_role ol_claimed_role(ol_model *model, ol_addr cls);

// 0 if libobjc has no such symbol, as when its local symbols are missing.
ol_addr ol_runtime_symbol(ol_model *model, const char *name);
// Reads a variable of 1, 4 or 8 bytes. False if it has no symbol or cannot be read.
bool ol_runtime_variable(ol_model *model, const char *name, size_t size, uint64_t *out);
// Whether the runtime has begun to read images.
bool ol_runtime_started(ol_model *model);

// The stripped pointers that an image's section holds. Empty, with a problem reported, if they
// cannot be read. Call ol_want_section() first for all the images that are about to be asked.
ol_addresses ol_section_pointers(ol_model *model, const ol_image *image, const char *section);
void ol_want_section(ol_model *model, const ol_image *image, const char *section);
// Like it, for sections that point into their own image. Empty until dyld has bound the image.
ol_addresses ol_section_definitions(ol_model *model, const ol_image *image, const char *section);

// What the shared cache's method lists count their selectors from. 0 if there is none.
ol_addr ol_selector_base(ol_model *model);
