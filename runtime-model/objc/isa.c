#include "objc/isa.h"

const char *const ol_isa_flag_names[] = {"has_assoc", "has_cxx_dtor", "weakly_referenced",
                                         "deallocating", "has_sidetable_rc"};

// Only the magic is exported, and it differs for each arrangement of the other fields.
static const struct ol_isa_fields {
    uint64_t magic_mask, class_mask;
    uint8_t flag_bits[OL_ISA_FLAG_COUNT]; // 0 where there is none
    uint8_t extra_rc_shift;
} FIELDS[] = {
    {0x001f800000000001, 0x00007ffffffffff8, {1, 2, 53, 54, 55}, 56}, // x86_64
    {0x000003f000000001, 0x0000000ffffffff8, {1, 2, 42, 43, 44}, 45}, // arm64 devices
    {0x0000000000000001, 0x007ffffffffffff8, {1, 0, 2, 0, 55}, 56},   // arm64e, arm64 simulators
};

ol_isa_format ol_read_isa_format(ol_model *model)
{
    const ol_runtime *runtime = ol_runtime_of(model);
    bool is_published = runtime->generation->first_release <= OL_LAST_PUBLISHED;
    ol_isa_format format = {.counts_from_zero = runtime->release >= OL_SINCE_COUNT_FROM_ZERO};
    if (!ol_runtime_variable(model, "objc_debug_isa_magic_mask", 8, &format.magic_mask) ||
        !ol_runtime_variable(model, "objc_debug_isa_magic_value", 8, &format.magic_value) ||
        !ol_runtime_variable(model, "objc_debug_isa_class_mask", 8, &format.class_mask))
        ol_fail(model->arena, "libobjc's objc_debug_isa variables cannot be read");
    for (size_t i = 0; i < OL_COUNT(FIELDS) && is_published; i++)
        if (FIELDS[i].magic_mask == format.magic_mask &&
            !(format.class_mask & ~FIELDS[i].class_mask))
            format.fields = &FIELDS[i];
    // A simulator exports a phone's 36-bit mask, though classes made at run time lie above that.
    format.class_mask =
        ol_strip(runtime, format.fields ? format.fields->class_mask : format.class_mask);
    return format;
}

static void decode_fields(const ol_isa_format *format, ol_isa *isa)
{
    for (unsigned flag = 0; flag < OL_ISA_FLAG_COUNT; flag++) {
        uint8_t bit = format->fields->flag_bits[flag];
        isa->known_flags |= bit ? 1U << flag : 0;
        isa->flags |= bit && isa->bits >> bit & 1 ? 1U << flag : 0;
    }
    isa->inline_retain_count = (uint32_t)(isa->bits >> format->fields->extra_rc_shift);
    if (format->counts_from_zero) {
        isa->known_flags |= 1U << OL_ISA_DEALLOCATING;
        isa->flags &= ~(1U << OL_ISA_DEALLOCATING);
        if (!isa->inline_retain_count && !(isa->flags & 1U << OL_ISA_HAS_SIDETABLE_RC))
            isa->flags |= 1U << OL_ISA_DEALLOCATING;
    } else {
        isa->inline_retain_count++;
    }
}

ol_isa ol_decode_isa(const ol_isa_format *format, uint64_t bits)
{
    ol_isa isa = {.bits = bits, .is_nonpointer = bits & 1};
    if (isa.is_nonpointer ? (bits & format->magic_mask) == format->magic_value : bits % 8 == 0)
        isa.cls = bits & format->class_mask;
    if (isa.cls && isa.is_nonpointer && format->fields)
        decode_fields(format, &isa);
    return isa;
}
