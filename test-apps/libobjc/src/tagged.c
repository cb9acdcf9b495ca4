#include "tagged.h"

#include "class_names.h"
#include "log.h"
#include "options.h"

// Tags 0 to 6 are basic. Tag 7 means that eight more bits select among the extended ones.
enum { EXTENDED_MARKER_TAG = 7, FIRST_EXTENDED_TAG = 8, EXTENDED_TAG_COUNT = 256 };

#ifdef __arm64__
enum { SLOT_MASK = 7, PAYLOAD_LSHIFT = 1, EXT_SLOT_SHIFT = 55, EXT_PAYLOAD_LSHIFT = 9 };
enum { FIRST_UNOBFUSCATED_TAG = 136 };
#define EXT_MASK (TAG_MARK | 7)
#define NEVER_OBFUSCATED (EXT_MASK | 1UL << 62)
#define CONSTANT_STRING_BITS NEVER_OBFUSCATED
EXPORT_DATA uint8_t objc_debug_tag60_permutations[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#else
enum { SLOT_MASK = 15, PAYLOAD_LSHIFT = 0, EXT_SLOT_SHIFT = 4, EXT_PAYLOAD_LSHIFT = 0 };
#define EXT_MASK 15UL
#define NEVER_OBFUSCATED TAG_MARK
#define CONSTANT_STRING_BITS 0
#endif

EXPORT_DATA uintptr_t objc_debug_taggedpointer_obfuscator;
EXPORT_DATA uintptr_t objc_debug_constant_cfstring_tag_bits = CONSTANT_STRING_BITS;

EXPORT_DATA Class objc_debug_taggedpointer_classes[16];
EXPORT_DATA uintptr_t objc_debug_taggedpointer_mask = TAG_MARK;
EXPORT_DATA unsigned objc_debug_taggedpointer_slot_shift = 0;
EXPORT_DATA uintptr_t objc_debug_taggedpointer_slot_mask = SLOT_MASK;
EXPORT_DATA unsigned objc_debug_taggedpointer_payload_lshift = PAYLOAD_LSHIFT;
EXPORT_DATA unsigned objc_debug_taggedpointer_payload_rshift = 4;

EXPORT_DATA Class objc_debug_taggedpointer_ext_classes[EXTENDED_TAG_COUNT];
EXPORT_DATA uintptr_t objc_debug_taggedpointer_ext_mask = EXT_MASK;
EXPORT_DATA unsigned objc_debug_taggedpointer_ext_slot_shift = EXT_SLOT_SHIFT;
EXPORT_DATA uintptr_t objc_debug_taggedpointer_ext_slot_mask = EXTENDED_TAG_COUNT - 1;
EXPORT_DATA unsigned objc_debug_taggedpointer_ext_payload_lshift = EXT_PAYLOAD_LSHIFT;
EXPORT_DATA unsigned objc_debug_taggedpointer_ext_payload_rshift = 12;

extern struct objc_class extended_marker __asm__("_OBJC_CLASS_$___NSUnrecognizedTaggedPointer");

void tagged_pointers_init(void)
{
    if (DisableTaggedPointerObfuscation)
        return;
    arc4random_buf(&objc_debug_taggedpointer_obfuscator, sizeof(uintptr_t));
    objc_debug_taggedpointer_obfuscator &= ~NEVER_OBFUSCATED;
#ifdef __arm64__
    uint8_t *slots = objc_debug_tag60_permutations;
    for (uint32_t last = EXTENDED_MARKER_TAG - 1; last > 0; last--) {
        uint32_t chosen = arc4random_uniform(last + 1);
        uint8_t slot = slots[chosen];
        slots[chosen] = slots[last];
        slots[last] = slot;
    }
#endif
}

// The tables are indexed by a pointer's bits as they stand, still obfuscated.
static Class *basic_slot(uintptr_t bits)
{
    return &objc_debug_taggedpointer_classes[bits & SLOT_MASK];
}

static Class *extended_slot(uintptr_t bits)
{
    return &objc_debug_taggedpointer_ext_classes[(bits >> EXT_SLOT_SHIFT) % EXTENDED_TAG_COUNT];
}

Class tagged_class(id object)
{
    Class cls = *basic_slot((uintptr_t)object);
    return cls == &extended_marker ? *extended_slot((uintptr_t)object) : cls;
}

static Class *slot_for_tag(uintptr_t tag)
{
    uintptr_t obfuscator = objc_debug_taggedpointer_obfuscator;
#ifdef __arm64__
    if (tag < FIRST_EXTENDED_TAG)
        return basic_slot(objc_debug_tag60_permutations[tag]);
    if (tag >= FIRST_UNOBFUSCATED_TAG)
        obfuscator = 0;
#else
    if (tag < FIRST_EXTENDED_TAG)
        return basic_slot((tag << 1 | TAG_MARK) ^ obfuscator);
#endif
    return extended_slot((tag - FIRST_EXTENDED_TAG) << EXT_SLOT_SHIFT ^ obfuscator);
}

EXPORT void _objc_registerTaggedPointerClass(uint16_t tag, Class cls)
{
    if (tag == EXTENDED_MARKER_TAG || tag >= FIRST_EXTENDED_TAG + EXTENDED_TAG_COUNT)
        fatal("tag index %u is invalid", tag);
    Class *slot = slot_for_tag(tag);
    if (cls && *slot && *slot != cls)
        fatal("tag index %u used for two different classes (was %p %s, now %p %s)", tag,
              (void *)*slot, class_name_for_log(*slot), (void *)cls, class_name_for_log(cls));
    *slot = cls;
    if (tag >= FIRST_EXTENDED_TAG)
        *slot_for_tag(EXTENDED_MARKER_TAG) = &extended_marker;
}
