#include "objc/layout.h"

#include "base/arena.h"

#define RW_781 {.ro_or_ext = 8, .first_subclass = 16, .next_sibling = 24}
#define EXT_781 {.ro = 0, .methods = 8, .properties = 16, .protocols = 24}

const ol_generation ol_generations[] = {
    // 971 moved the subclass links to a place unknown, so validation will turn them off.
    {971, "971 or later", "objc_debug_original_metaclass_map", RW_781, EXT_781, 24},
    {940, "940 or later", "_objc_supportsLazyRealization", RW_781, EXT_781, 24},
    {906, "906 to 928", "objc_debug_headerInfoRWs", RW_781, EXT_781, 24},
    {866, "866 to 876", "objc_debug_future_named_class_map", RW_781, EXT_781, 80},
    {838, "838 to 841", "objc_debug_side_tables_map", RW_781, EXT_781, 80},
    {818, "818", "objc_debug_constant_cfstring_tag_bits", RW_781, EXT_781, 80},
    {787, "787", "_ZN4objcL17smallMethodIMPMapE", RW_781, EXT_781, 80}, // a local symbol
    {781, "781", "objc_class_abi_version", RW_781, EXT_781, 16},
    // A build may drop that one, which nothing uses. This one is local, but as old.
    {781, "781", "didCallDyldNotifyRegister", RW_781, EXT_781, 16},
};
const size_t ol_generation_count = OL_COUNT(ol_generations);
