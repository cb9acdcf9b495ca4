#include "objc/runtime.h"

#define BASE_SELECTOR "\xf0\x9f\xa4\xaf"

enum { RW_SEARCH_SIZE = 96, SECTION_ENTRY_LIMIT = 1 << 22 };

static bool read_variable(ol_model *model, const ol_image *image, const char *name, size_t size,
                          uint64_t *out)
{
    const uint8_t *bytes = ol_read(model->reader, ol_image_symbol(model, image, name), size);
    *out = !bytes ? 0 : size == 1 ? *bytes : size == 4 ? ol_u32(bytes) : ol_u64(bytes);
    return bytes;
}

static const ol_generation *identify(ol_model *model, const ol_image *libobjc)
{
    for (size_t i = 0; i < ol_generation_count; i++)
        if (ol_image_symbol(model, libobjc, ol_generations[i].first_export))
            return &ol_generations[i];
    if (!ol_image_symbol(model, libobjc, "gdb_objc_realized_classes"))
        ol_fail(model->arena, "the debugger has no symbols at all for %s, not even its exports",
                libobjc->path);
    ol_fail(model->arena,
            "this libobjc is older than objc4-781; macOS 11, iOS 14 and later are supported");
}

static const char *describe_version(ol_arena *arena, const ol_runtime *runtime)
{
    const ol_macho *macho = &runtime->image->macho;
    unsigned major = ol_macho_release(macho),
             minor = (unsigned)(macho->source_version >> 30) & 0x3ff;
    if (!major)
        return ol_format(arena, "objc4-%s", runtime->generation->releases);
    return minor ? ol_format(arena, "objc4-%u.%u", major, minor)
                 : ol_format(arena, "objc4-%u", major);
}

static uint64_t find_address_mask(ol_model *model, const ol_image *libobjc)
{
    uint64_t mask = OL_USER_ADDRESS_MASK, exported;
    if (read_variable(model, libobjc, "objc_debug_class_rw_data_mask", 8, &exported) &&
        exported >> 32)
        mask &= exported | 7;
    // Before 866 that mask is as wide on a phone as on a Mac, and lets signature bits through.
    if (ol_macho_is_arm64e(&libobjc->macho) &&
        read_variable(model, libobjc, "objc_debug_isa_class_mask", 8, &exported) && exported >> 32)
        mask &= exported | 7;
    return mask;
}

static bool leads_to_ro(ol_model *model, const ol_runtime *runtime, ol_addr field, const char *name)
{
    uint64_t ro, text;
    if (!ol_read_u64(model->reader, field, &ro))
        return false;
    if (ro & 1)
        ol_read_u64(model->reader, ol_strip(runtime, ro) - 1 + runtime->generation->rw_ext.ro, &ro);
    ol_read_u64(model->reader, ol_strip(runtime, ro) + OL_RO_NAME, &text);
    const char *found = ol_read_string(model->reader, ol_strip(runtime, text));
    return found && strcmp(found, name) == 0;
}

// Shipped runtimes are ahead of the table, so try the layout on a class whose name is known.
static uint8_t find_ro_or_ext(ol_model *model, const ol_runtime *runtime)
{
    uint8_t expected = runtime->generation->rw.ro_or_ext;
    ol_addr root = ol_image_symbol(model, runtime->image, OL_ROOT_CLASS_SYMBOL);
    uint64_t bits = 0;
    uint32_t flags;
    if (root)
        ol_read_u64(model->reader, root + OL_CLASS_BITS, &bits);
    ol_addr rw = ol_strip(runtime, bits) & ~7ULL;
    if (!ol_read_u32(model->reader, rw, &flags) || !(flags & OL_RW_REALIZED) ||
        leads_to_ro(model, runtime, rw + expected, "NSObject"))
        return expected;
    for (unsigned offset = 8; offset < RW_SEARCH_SIZE; offset += 8)
        if (leads_to_ro(model, runtime, rw + offset, "NSObject"))
            return (uint8_t)offset;
    ol_report(model, rw,
              "NSObject's class_rw_t does not lead to its class_ro_t: this libobjc has a layout "
              "that is not known");
    return expected;
}

ol_runtime *ol_runtime_of(ol_model *model)
{
    if (model->runtime)
        return model->runtime;
    ol_runtime *runtime = OL_NEW(model->arena, ol_runtime);
    *runtime = (ol_runtime){.generation = ol_generations,
                            .release = ol_generations->first_release,
                            .address_mask = OL_USER_ADDRESS_MASK,
                            .ro_or_ext = ol_generations->rw.ro_or_ext};
    if (model->target->kind != OL_TARGET_FILES) {
        runtime->image = ol_images_of(model)->libobjc;
        if (!runtime->image)
            ol_fail(model->arena, "this process has not loaded libobjc.A.dylib, so it has no "
                                  "Objective-C runtime to show");
        runtime->generation = identify(model, runtime->image);
        unsigned declared = ol_macho_release(&runtime->image->macho);
        runtime->release = declared ? declared : runtime->generation->first_release;
        runtime->version = describe_version(model->arena, runtime);
        runtime->address_mask = find_address_mask(model, runtime->image);
        runtime->ro_or_ext = find_ro_or_ext(model, runtime);
    }
    return model->runtime = runtime;
}

ol_addr ol_read_pointer(ol_model *model, ol_addr address)
{
    uint64_t pointer;
    ol_read_u64(model->reader, address, &pointer);
    return ol_strip(ol_runtime_of(model), pointer);
}

ol_addr ol_class_field(ol_model *model, ol_addr cls, size_t offset)
{
    return cls ? ol_read_pointer(model, cls + offset) & ~7ULL : 0;
}

uint32_t ol_data_flags(ol_model *model, ol_addr cls)
{
    uint32_t flags;
    ol_read_u32(model->reader, ol_class_field(model, cls, OL_CLASS_BITS), &flags);
    return flags;
}

// An ro and an rw keep the metaclass flag in the same place.
ol_role ol_claimed_role(ol_model *model, ol_addr cls)
{
    uint32_t flags;
    if (!ol_read_u32(model->reader, ol_class_field(model, cls, OL_CLASS_BITS), &flags))
        return OL_ROLE_NONE;
    return flags & OL_RO_META ? OL_ROLE_METACLASS : OL_ROLE_CLASS;
}

ol_addr ol_runtime_symbol(ol_model *model, const char *name)
{
    return ol_image_symbol(model, ol_runtime_of(model)->image, name);
}

bool ol_runtime_variable(ol_model *model, const char *name, size_t size, uint64_t *out)
{
    return read_variable(model, ol_runtime_of(model)->image, name, size, out);
}

bool ol_runtime_started(ol_model *model)
{
    uint64_t table;
    return ol_runtime_of(model)->image &&
           (!ol_runtime_variable(model, "gdb_objc_realized_classes", 8, &table) || table);
}

void ol_want_section(ol_model *model, const ol_image *image, const char *section)
{
    ol_range range = ol_image_section(image, section);
    if (range.size / 8 <= SECTION_ENTRY_LIMIT)
        ol_want(model->reader, range.start, range.size);
}

ol_addresses ol_section_pointers(ol_model *model, const ol_image *image, const char *section)
{
    ol_runtime_of(model);
    ol_addresses pointers = {0};
    ol_range range = ol_image_section(image, section);
    if (range.size < 8)
        return pointers;
    if (range.size / 8 > SECTION_ENTRY_LIMIT) {
        // In a process that may be one smashed header, and the other images still count.
        const char *refusal =
            ol_format(model->arena, "%s of %s has %" PRIu64 " entries, over the limit of %d",
                      section, image->name, range.size / 8, SECTION_ENTRY_LIMIT);
        if (model->target->kind == OL_TARGET_FILES)
            ol_fail(model->arena, "%s", refusal);
        ol_report(model, range.start, "%s, so what it lists is missing", refusal);
        return pointers;
    }
    const uint8_t *bytes = ol_read(model->reader, range.start, range.size);
    if (!bytes) {
        ol_report(model, range.start, "%s of %s cannot be read, so what it lists is missing",
                  section, image->name);
        return pointers;
    }
    OL_RESERVE(model->arena, pointers, range.size / 8);
    for (; pointers.count < range.size / 8; pointers.count++)
        pointers.items[pointers.count] = ol_pointer_in(model, bytes + pointers.count * 8);
    return pointers;
}

ol_addresses ol_section_definitions(ol_model *model, const ol_image *image, const char *section)
{
    ol_addresses pointers = ol_section_pointers(model, image, section);
    OL_EACH (pointer, pointers)
        if (ol_image_at(model, pointer) == image)
            return pointers;
    if (pointers.count)
        ol_report(model, image->header,
                  "%s is mapped but its pointers are not bound, so its classes and categories are "
                  "missing",
                  image->name);
    return (ol_addresses){0};
}

ol_addr ol_selector_base(ol_model *model)
{
    ol_runtime *runtime = ol_runtime_of(model);
    // An earlier phone has that selector too, for its method caches alone.
    if (runtime->selector_base_sought || !runtime->image ||
        runtime->release < OL_SINCE_BASE_SELECTOR)
        return runtime->selector_base;
    runtime->selector_base_sought = true;
    ol_addresses selectors = ol_section_pointers(model, runtime->image, "__objc_selrefs");
    OL_EACH (selector, selectors)
        ol_want(model->reader, selector, sizeof BASE_SELECTOR);
    OL_EACH (selector, selectors) {
        const uint8_t *text = ol_read(model->reader, selector, sizeof BASE_SELECTOR);
        if (text && memcmp(text, BASE_SELECTOR, sizeof BASE_SELECTOR) == 0)
            runtime->selector_base = selector;
    }
    return runtime->selector_base;
}
