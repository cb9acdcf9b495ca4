// Instances, whose isa word packs the class together with a retain count.
#pragma once

#include "abi.h"

#define ISA_CLASS_MASK 0x00007ffffffffff8UL
#define ISA_NONPOINTER 1UL
#define ISA_HAS_SIDE_COUNT (1UL << 55)
enum { ISA_COUNT_SHIFT = 56 };

// arm64 has the wide form of arm64e and the simulator, where a signature leaves no room for magic.
#ifdef __arm64__
#define ISA_MAGIC_MASK ISA_NONPOINTER
#define ISA_MAGIC_VALUE ISA_NONPOINTER
#else
#define ISA_MAGIC_MASK 0x001f800000000001UL
#define ISA_MAGIC_VALUE 0x001d800000000001UL
#endif

EXPORT Class object_getClass(id object);
