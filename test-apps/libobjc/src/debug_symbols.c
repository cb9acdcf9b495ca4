// Constants that objc4 publishes for debuggers. Which of them exist also tells its version.
#include "class.h"
#include "objects.h"

EXPORT_DATA const uint32_t objc_class_abi_version = 1;
EXPORT_DATA const uintptr_t objc_debug_class_rw_data_mask = CLASS_DATA_MASK;
EXPORT_DATA const uintptr_t objc_debug_swift_stable_abi_bit = BITS_SWIFT_STABLE;

EXPORT_DATA const uintptr_t objc_debug_isa_class_mask = ISA_CLASS_MASK;
EXPORT_DATA const uintptr_t objc_debug_isa_magic_mask = ISA_MAGIC_MASK;
EXPORT_DATA const uintptr_t objc_debug_isa_magic_value = ISA_MAGIC_VALUE;

// Only watches have indexed isas.
EXPORT_DATA const uintptr_t objc_debug_indexed_isa_magic_mask = 0;
EXPORT_DATA const uintptr_t objc_debug_indexed_isa_magic_value = 0;
EXPORT_DATA const uintptr_t objc_debug_indexed_isa_index_mask = 0;
EXPORT_DATA const uintptr_t objc_debug_indexed_isa_index_shift = 0;

// Here as a mark of the version only: the stand-in's side table is not laid out as objc4's.
EXPORT_DATA const void *const objc_debug_side_tables_map = NULL;

// The header of the shared cache's tables, which is empty outside a cache.
__attribute__((used, section("__TEXT,__objc_opt_ro"), aligned(8)))
const uint32_t _objc_opt_data[12] = {16};

EXPORT Class gdb_object_getClass(id object)
{
    return object_getClass(object);
}

EXPORT Class gdb_class_getClass(Class cls)
{
    return cls;
}
