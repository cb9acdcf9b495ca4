#include "objc/tagged_pointer.h"

enum { BASIC_TAG_COUNT = 8, SLOT_LIMIT = 256 };

static bool read_field(ol_model *model, const char *kind, const char *field, size_t size,
                       uint64_t *out)
{
    const char *name = ol_format(model->arena, "objc_debug_taggedpointer_%s%s", kind, field);
    return ol_runtime_variable(model, name, size, out);
}

static bool read_format(ol_model *model, const char *kind, ol_tag_format *out)
{
    out->classes = ol_runtime_symbol(
        model, ol_format(model->arena, "objc_debug_taggedpointer_%sclasses", kind));
    return out->classes && read_field(model, kind, "mask", 8, &out->mask) &&
           read_field(model, kind, "slot_shift", 4, &out->slot_shift) &&
           read_field(model, kind, "slot_mask", 8, &out->slot_mask) &&
           read_field(model, kind, "payload_lshift", 4, &out->payload_lshift) &&
           read_field(model, kind, "payload_rshift", 4, &out->payload_rshift) &&
           (out->slot_shift | out->payload_lshift | out->payload_rshift) < 64 &&
           out->slot_mask < SLOT_LIMIT;
}

ol_tagging ol_read_tagging(ol_model *model)
{
    ol_tagging tagging = {0};
    ol_addr permutations = ol_runtime_symbol(model, "objc_debug_tag60_permutations");
    tagging.permutations = ol_read(model->reader, permutations, BASIC_TAG_COUNT);
    // Constant strings have the first of the tags that are not obfuscated.
    ol_runtime_variable(model, "objc_debug_constant_cfstring_tag_bits", 8, &tagging.unobfuscated);
    if (read_format(model, "", &tagging.basic) && read_format(model, "ext_", &tagging.extended) &&
        read_field(model, "", "obfuscator", 8, &tagging.obfuscator) &&
        (tagging.permutations || !permutations))
        return tagging;
    ol_report(model, 0,
              "libobjc's objc_debug_taggedpointer variables cannot be read or make no sense, so "
              "tagged pointers are not recognized");
    return (ol_tagging){0};
}

static bool has_all(uint64_t bits, uint64_t mask)
{
    return mask && (bits & mask) == mask;
}

static unsigned slot_of(const ol_tag_format *format, uint64_t bits)
{
    return (unsigned)(bits >> format->slot_shift & format->slot_mask);
}

static unsigned basic_tag(const ol_tagging *tagging, uint64_t plain)
{
    // Where the mark is the lowest bit, it is part of the slot.
    unsigned tag = (slot_of(&tagging->basic, plain) >> (tagging->basic.mask & 1)) % BASIC_TAG_COUNT;
    const uint8_t *found =
        tagging->permutations ? memchr(tagging->permutations, (int)tag, BASIC_TAG_COUNT) : NULL;
    return found ? (unsigned)(found - tagging->permutations) : tag;
}

bool ol_decode_tagged(ol_model *model, const ol_tagging *tagging, uint64_t pointer,
                      ol_tagged_pointer *out)
{
    if (!has_all(pointer, tagging->basic.mask))
        return false;
    uint64_t plain =
        has_all(pointer, tagging->unobfuscated) ? pointer : pointer ^ tagging->obfuscator;
    out->is_extended = has_all(plain, tagging->extended.mask);
    const ol_tag_format *format = out->is_extended ? &tagging->extended : &tagging->basic;
    out->tag =
        out->is_extended ? BASIC_TAG_COUNT + slot_of(format, plain) : basic_tag(tagging, plain);
    out->payload = plain << format->payload_lshift >> format->payload_rshift;
    out->payload_bits = 64 - (unsigned)format->payload_rshift;
    // objc_msgSend indexes the tables without undoing the obfuscation.
    out->cls =
        ol_read_pointer(model, format->classes + slot_of(format, pointer) * sizeof(uint64_t));
    return true;
}
