#include "objc/tables.h"

enum { TABLE_SIZE = 24, BUCKET_LIMIT = 1 << 23 };

typedef struct {
    const char *symbol, *description;
    bool is_dense; // an llvm::DenseMap in place; otherwise a pointer to an NXMapTable
    unsigned bucket_size;
} table_type;

static const table_type TYPES[] = {
    [OL_TABLE_NAMED_CLASSES] = {"gdb_objc_realized_classes", "named classes", false, 16},
    [OL_TABLE_FUTURE_CLASSES] = {"_ZL22future_named_class_map", "future classes", false, 16},
    [OL_TABLE_PROTOCOLS] = {"_ZZL9protocolsvE12protocol_map", "protocols", false, 16},
    [OL_TABLE_SELECTORS] = {"_ZL14namedSelectors", "selectors", true, 8},
    [OL_TABLE_ALLOCATED_CLASSES] = {"_ZN4objcL16allocatedClassesE", "allocated classes", true, 8},
    [OL_TABLE_REMAPPED_CLASSES] = {"_ZZL15remappedClassesbE18remapped_class_map",
                                   "remapped classes", true, 16},
    [OL_TABLE_WAITING_CATEGORIES] = {"_ZN4objcL20unattachedCategoriesE", "unattached categories",
                                     true, 24},
    [OL_TABLE_SWIZZLED_METHODS] = {"_ZN4objcL17smallMethodIMPMapE", "replaced relative methods",
                                   true, 16},
};

typedef struct {
    ol_addr buckets;
    uint64_t bucket_count, entry_count;
} shape;

static bool read_shape(ol_model *model, const table_type *type, ol_addr variable, shape *out)
{
    const ol_runtime *runtime = ol_runtime_of(model);
    uint64_t address = variable;
    *out = (shape){0};
    if (!type->is_dense && !ol_read_u64(model->reader, variable, &address))
        return false;
    if (!address)
        return variable;
    const uint8_t *bytes = ol_read(model->reader, ol_strip(runtime, address), TABLE_SIZE);
    if (!bytes)
        return false;
    out->buckets = ol_pointer_in(model, bytes + (type->is_dense ? 0 : 16));
    out->entry_count = ol_u32(bytes + 8);
    out->bucket_count = type->is_dense ? ol_u32(bytes + 16) : ol_u32(bytes + 12) + 1ULL;
    return out->entry_count <= out->bucket_count && out->bucket_count <= BUCKET_LIMIT &&
           (out->bucket_count & (out->bucket_count - 1)) == 0;
}

// Empty and deleted buckets have keys of -1 and -2. From objc4-940 class keys, these too, are
// negated.
static ol_addr decode_key(const ol_runtime *runtime, uint64_t key)
{
    key = key >> 56 == 0xff ? -key : key;
    return key <= 2 ? 0 : ol_strip(runtime, key);
}

void ol_want_table(ol_model *model, ol_table_kind kind)
{
    ol_want(model->reader, ol_runtime_symbol(model, TYPES[kind].symbol), TABLE_SIZE);
}

bool ol_count_table(ol_model *model, ol_table_kind kind, size_t *count)
{
    shape found;
    bool known =
        read_shape(model, &TYPES[kind], ol_runtime_symbol(model, TYPES[kind].symbol), &found);
    *count = found.entry_count;
    return known;
}

// Another shape of bucket would show as values that point nowhere.
static bool is_plausible_bucket(ol_model *model, ol_table_kind kind, ol_bucket bucket)
{
    if (kind != OL_TABLE_WAITING_CATEGORIES)
        return true;
    bool is_array = ol_u64(bucket.value + 8) & 1;
    return is_array || !ol_u64(bucket.value) ||
           ol_image_at(model, ol_bucket_pointer(model, bucket));
}

ol_table ol_read_table(ol_model *model, ol_table_kind kind)
{
    const ol_runtime *runtime = ol_runtime_of(model);
    const table_type *type = &TYPES[kind];
    ol_addr variable = ol_runtime_symbol(model, type->symbol);
    ol_table table = {.known = !runtime->image};
    if (!variable)
        return table;

    shape found;
    bool plausible = read_shape(model, type, variable, &found);
    size_t size = plausible && found.entry_count ? found.bucket_count * type->bucket_size : 0;
    const uint8_t *bytes = size ? ol_read(model->reader, found.buckets, size) : NULL;
    for (size_t at = 0; bytes && at < size; at += type->bucket_size) {
        ol_addr key = decode_key(runtime, ol_u64(bytes + at));
        if (key)
            OL_PUSH(model->arena, table.buckets, {key, bytes + at + 8});
    }
    // The count is one off while an entry is being added or removed.
    table.known = plausible && (bytes || !size) && table.buckets.count + 1 >= found.entry_count &&
                  table.buckets.count <= found.entry_count + 1;
    OL_EACH (bucket, table.buckets)
        table.known &= is_plausible_bucket(model, kind, bucket);
    if (!table.known) {
        table.buckets.count = 0;
        ol_report(model, variable,
                  "the runtime's table of %s cannot be read: it is being resized, is damaged or "
                  "has a layout that is not known",
                  type->description);
    }
    return table;
}
