#include "objc/class.h"

#include "files/disk.h"
#include "files/twin.h"
#include "objc/swift_name.h"
#include "objc/tables.h"

enum { UNLINKED, LINKING, LINKED };

enum { SPARE_CLASSES = 8 };

typedef struct {
    ol_range section; // __objc_const
    ol_image *image;
    ol_binary *file; // NULL if memory is to be read
} ro_source;

typedef struct ol_classes {
    ro_source last_source;
    ol_map by_address;
    ol_map remapped;     // address -> its bucket
    ol_map made_by_name; // address of a name -> its bucket; used when `remapped` cannot be read
} ol_classes;

static ol_classes *classes_of(ol_model *model)
{
    if (model->classes)
        return model->classes;
    ol_classes *classes = OL_NEW(model->arena, ol_classes);
    ol_table table = ol_read_table(model, OL_TABLE_REMAPPED_CLASSES);
    OL_EACH (bucket, table.buckets)
        *ol_map_slot(model->arena, &classes->remapped, bucket.key) = (void *)bucket.value;
    if (!table.known) {
        // A replacement lies outside every image, under the very string that named the original.
        table = ol_read_table(model, OL_TABLE_NAMED_CLASSES);
        OL_EACH (bucket, table.buckets)
            if (!ol_image_at(model, ol_bucket_pointer(model, bucket)))
                *ol_map_slot(model->arena, &classes->made_by_name, bucket.key) =
                    (void *)bucket.value;
    }
    return model->classes = classes;
}

static ol_class *add_fresh(ol_model *model, ol_addr address, bool is_metaclass,
                           ol_class_list *fresh)
{
    ol_class *cls = OL_NEW(model->arena, ol_class);
    cls->address = address;
    cls->is_metaclass = is_metaclass;
    OL_PUSH(model->arena, *fresh, cls);
    ol_want(model->reader, address, OL_CLASS_SIZE);
    return cls;
}

// Adds the class to `fresh` if this is the first time that it is met.
static ol_class *meet(ol_model *model, ol_addr address, ol_class_list *fresh)
{
    if (!address)
        return NULL;
    void **slot = ol_map_slot(model->arena, &model->classes->by_address, address);
    if (!*slot)
        *slot = add_fresh(model, address, false, fresh);
    return *slot;
}

// Leaves in `ro` what the class's bits point at, which may be its rw.
static void read_object(ol_model *model, ol_class *cls, ol_class_list *fresh)
{
    const ol_runtime *runtime = model->runtime;
    const uint8_t *bytes =
        cls->address % 8 ? NULL : ol_read(model->reader, cls->address, OL_CLASS_SIZE);
    uint64_t isa = 0;
    if (bytes)
        isa = ol_u64(bytes + OL_CLASS_ISA);
    else
        ol_read_u64(model->reader, cls->address, &isa);
    cls->is_stub = isa && isa < OL_STUB_ISA_LIMIT;
    if (cls->is_stub)
        return;
    if (!bytes) {
        cls->fault = "its class object cannot be read";
        return;
    }
    uint64_t bits = ol_u64(bytes + OL_CLASS_BITS);
    cls->is_swift = bits & (OL_BITS_SWIFT_LEGACY | OL_BITS_SWIFT_STABLE);
    // The compiler may mark a stable class as legacy, for old runtimes; its own flags tell.
    uint32_t swift_flags;
    cls->is_stable_swift =
        bits & OL_BITS_SWIFT_STABLE ||
        (cls->is_swift && ol_read_u32(model->reader, cls->address + OL_CLASS_SIZE, &swift_flags) &&
         !(swift_flags & OL_SWIFT_IS_LEGACY));
    cls->ro = ol_strip(runtime, bits) & ~7ULL;
    ol_addr metaclass = ol_strip(runtime, isa) & ~7ULL;
    cls->superclass_pointer = ol_pointer_in(model, bytes + OL_CLASS_SUPERCLASS);
    if (!cls->is_metaclass) {
        cls->metaclass = metaclass ? add_fresh(model, metaclass, true, fresh) : NULL;
        cls->superclass = meet(model, cls->superclass_pointer, fresh);
    }
}

static ro_source find_ro_source(ol_model *model, ol_addr ro)
{
    ol_image *image = model->target->kind == OL_TARGET_FILES ? NULL : ol_image_at(model, ro);
    ol_range section = image ? ol_image_section(image, "__objc_const") : (ol_range){0};
    if (!ol_range_holds(section, ro))
        return (ro_source){0};
    return (ro_source){section, image,
                       section.size >= OL_LARGE_CONST_SECTION ? ol_file_of(model, image) : NULL};
}

// An image's ro's are as many bytes as its classes and their rw's together. The runtime changes
// neither a name nor the flags that are used here, so a large image's come from its file.
static bool take_ro_from_file(ol_model *model, ol_class *cls)
{
    ro_source *source = &model->classes->last_source;
    if (!ol_range_holds(source->section, cls->ro)) {
        ro_source found = find_ro_source(model, cls->ro);
        if (!found.image)
            return false;
        if (source->file)
            ol_release_pages(source->file->contents);
        *source = found;
    }
    const uint8_t *bytes = source->file && cls->ro % 8 == 0
                               ? ol_compiled_bytes(source->file, source->image, cls->ro, OL_RO_SIZE)
                               : NULL;
    if (!bytes || ol_u32(bytes + OL_RO_FLAGS) & (OL_RW_REALIZED | OL_RW_FUTURE))
        return false;
    cls->ro_flags = ol_u32(bytes + OL_RO_FLAGS);
    cls->name_pointer = ol_compiled_pointer(source->file, source->image, bytes + OL_RO_NAME);
    return cls->has_ro_from_file = cls->name_pointer;
}

static void read_rw(ol_model *model, ol_class *cls)
{
    const ol_runtime *runtime = model->runtime;
    uint32_t flags;
    if (cls->has_ro_from_file)
        return;
    if (!ol_read_u32(model->reader, cls->ro, &flags)) {
        cls->fault = "its data pointer leads to memory that cannot be read";
        cls->ro = 0;
    } else if (cls->is_metaclass && !(flags & (OL_RO_META | OL_RW_FUTURE))) {
        cls->fault = "it is no metaclass";
    } else if (flags & (OL_RW_REALIZED | OL_RW_FUTURE)) {
        uint64_t ro_or_ext;
        cls->rw = cls->ro;
        cls->rw_flags = flags;
        ol_read_u64(model->reader, cls->rw + runtime->ro_or_ext, &ro_or_ext);
        cls->ro = ro_or_ext & 1 ? 0 : ol_strip(runtime, ro_or_ext);
        cls->rw_ext = ro_or_ext & 1 ? ol_strip(runtime, ro_or_ext) - 1 : 0;
        ol_want(model->reader, cls->rw_ext, sizeof(uint64_t));
    }
}

static void follow_ext(ol_model *model, ol_class *cls)
{
    if (cls->rw_ext)
        cls->ro = ol_read_pointer(model, cls->rw_ext + model->runtime->generation->rw_ext.ro);
    if (!cls->is_metaclass && !cls->has_ro_from_file && !(cls->rw && take_ro_from_file(model, cls)))
        ol_want(model->reader, cls->ro, OL_RO_SIZE);
}

static void read_ro(ol_model *model, ol_class *cls)
{
    if (cls->is_metaclass)
        return;
    if (!cls->has_ro_from_file) {
        const uint8_t *bytes = cls->ro % 4 ? NULL : ol_read(model->reader, cls->ro, OL_RO_SIZE);
        if (!bytes || ol_u32(bytes + OL_RO_INSTANCE_START) > ol_u32(bytes + OL_RO_INSTANCE_SIZE)) {
            cls->fault = bytes ? "its class_ro_t makes no sense" : "its class_ro_t cannot be read";
            return;
        }
        cls->ro_flags = ol_u32(bytes + OL_RO_FLAGS);
        cls->name_pointer = ol_pointer_in(model, bytes + OL_RO_NAME);
    }
    ol_want_string(model->reader, cls->name_pointer);
}

static void read_name(ol_model *model, ol_class *cls)
{
    // Only Swift leaves a class without a name, to make one when it is asked for.
    if (cls->is_metaclass || (!cls->name_pointer && cls->is_swift))
        return;
    cls->mangled_name = ol_read_string(model->reader, cls->name_pointer);
    if (cls->mangled_name && !*cls->mangled_name)
        cls->mangled_name = NULL;
    if (cls->mangled_name)
        cls->name = ol_swift_readable_name(model->arena, cls->mangled_name);
    else
        cls->fault = "its name cannot be read";
}

static void for_each_readable(ol_model *model, ol_class_list classes,
                              void (*step)(ol_model *, ol_class *))
{
    OL_EACH (cls, classes)
        if (!cls->fault && !cls->is_stub)
            step(model, cls);
}

static void want_data(ol_model *model, ol_class *cls)
{
    if (!take_ro_from_file(model, cls))
        ol_want(model->reader, cls->ro, model->runtime->ro_or_ext + sizeof(uint64_t));
}

static void find_replacement(ol_model *model, ol_class *cls, ol_class_list *fresh)
{
    ol_classes *classes = model->classes;
    const uint8_t *value = ol_map_get(&classes->remapped, cls->address);
    cls->is_disabled = value && !ol_u64(value);
    if (!value && !cls->rw && cls->image)
        value = ol_map_get(&classes->made_by_name, cls->name_pointer);
    ol_addr address = value ? ol_pointer_in(model, value) : 0;
    if (address && address != cls->address)
        cls->replacement = meet(model, address, fresh);
}

static ol_class *in_use(ol_class *cls)
{
    return cls && cls->replacement ? cls->replacement : cls;
}

// Settles the chain from `cls` up: follows replacements, cuts a cycle, and passes `is_disabled`
// down.
static void link_chain(ol_model *model, ol_class *cls, ol_class_list *chain)
{
    for (; cls && cls->link_state == UNLINKED; cls = cls->superclass) {
        cls->link_state = LINKING;
        cls->superclass = in_use(cls->superclass);
        OL_PUSH(model->arena, *chain, cls);
        if (cls->superclass && cls->superclass->link_state == LINKING) {
            cls->superclass = NULL;
            cls->fault = "its superclass chain is a cycle";
        }
    }
    while (chain->count) {
        cls = chain->items[--chain->count];
        cls->link_state = LINKED;
        // Swift fills in some superclass pointers only when it first uses the class.
        bool may_lack_superclass =
            cls->ro_flags & (OL_RO_ROOT | OL_RO_HAS_SWIFT_INITIALIZER) || cls->rw;
        if (!cls->fault && !cls->is_stub)
            cls->is_disabled |=
                cls->superclass ? cls->superclass->is_disabled : !may_lack_superclass;
    }
}

static void check_class(ol_model *model, ol_class *cls)
{
    if (!cls->fault && cls->ro_flags & OL_RO_META)
        cls->fault = "it is a metaclass";
    bool may_lack_metaclass = cls->is_stub || cls->is_disabled || cls->rw_flags & OL_RW_FUTURE;
    bool needs_metaclass = !cls->fault && (ol_class_is_realized(cls) || !may_lack_metaclass);
    if (needs_metaclass && (!cls->metaclass || cls->metaclass->fault || cls->metaclass->is_stub))
        cls->fault = "its metaclass cannot be read";
    if (cls->replacement && !cls->replacement->image)
        cls->replacement->image = cls->image;
    if (cls->fault)
        ol_report(model, cls->address, "class %s: %s", ol_class_label(model->arena, cls),
                  cls->fault);
}

ol_class **ol_read_classes(ol_model *model, ol_addresses addresses)
{
    classes_of(model);
    ol_class_list fresh = {0};
    OL_RESERVE(model->arena, fresh, addresses.count * 2 + SPARE_CLASSES);
    ol_class **classes = ol_alloc(model->arena, addresses.count, sizeof *classes);
    for (size_t i = 0; i < addresses.count; i++)
        classes[i] = meet(model, addresses.items[i], &fresh);

    for (size_t done = 0; done < fresh.count;) {
        for (size_t i = done; i < fresh.count; i++)
            read_object(model, fresh.items[i], &fresh);
        ol_class_list level = {fresh.items + done, fresh.count - done, 0};
        done = fresh.count;
        for_each_readable(model, level, want_data);
        for_each_readable(model, level, read_rw);
        for_each_readable(model, level, follow_ext);
        for_each_readable(model, level, read_ro);
        for_each_readable(model, level, read_name);
        OL_EACH (cls, level)
            if (!cls->is_metaclass) {
                cls->image = ol_image_at(model, cls->address);
                find_replacement(model, cls, &fresh);
            }
    }

    ol_class_list chain = {0};
    OL_EACH (cls, fresh)
        if (!cls->is_metaclass) {
            link_chain(model, cls, &chain);
            check_class(model, cls);
        }
    for (size_t i = 0; i < addresses.count; i++)
        classes[i] = in_use(classes[i]);
    return classes;
}

ol_class *ol_class_if_read(ol_model *model, ol_addr address)
{
    return in_use(ol_map_get(&classes_of(model)->by_address, address));
}

ol_class *ol_class_at(ol_model *model, ol_addr address)
{
    ol_class *cls = ol_class_if_read(model, address);
    return cls || !address ? cls : *ol_read_classes(model, (ol_addresses){&address, 1, 1});
}

ol_addr ol_ro_pointer(ol_model *model, const ol_class *cls, size_t offset)
{
    return cls && cls->ro ? ol_read_pointer(model, cls->ro + offset) : 0;
}

const char *ol_class_label(ol_arena *arena, const ol_class *cls)
{
    return cls->name ? cls->name : ol_format(arena, OL_ADDR, cls->address);
}
