#include "types/shape.h"

#include "dyld/macho.h"

#include <ffi.h>

static void set_size(ol_shape *shape, uint64_t size, uint32_t alignment)
{
    shape->size = (uint32_t)size;
    shape->alignment = alignment;
    if (size > UINT32_MAX)
        shape->fault = "its type is larger than an object can be";
}

// libffi's own types have the host's sizes, so each part is described to it as an opaque scalar of
// the target's size and alignment. That also spares it a type for each element of an array.
static void place_parts(ol_arena *arena, ol_shape *shape, ol_shape *parts, size_t count)
{
    ffi_type *opaque = ol_alloc(arena, count, sizeof *opaque);
    ffi_type whole = {0, 0, FFI_TYPE_STRUCT, ol_alloc(arena, count + 1, sizeof(ffi_type *))};
    size_t *offsets = ol_alloc(arena, count, sizeof *offsets);
    for (size_t i = 0; i < count; i++) {
        opaque[i] = (ffi_type){parts[i].size, (uint16_t)parts[i].alignment, FFI_TYPE_UINT8, NULL};
        whole.elements[i] = &opaque[i];
    }
    if (ffi_get_struct_offsets(FFI_DEFAULT_ABI, &whole, offsets) != FFI_OK) {
        shape->fault = "a member of its type has no size";
        return;
    }
    set_size(shape, whole.size, whole.alignment);
    for (size_t i = 0; i < count; i++)
        parts[i].offset = (uint32_t)offsets[i];
}

static void shape_record(ol_arena *arena, ol_shape *shape, uint32_t cpu_type)
{
    ol_members members = shape->type->members;
    ol_shape widest = {0};
    shape->parts = ol_alloc(arena, members.count, sizeof *shape->parts);
    shape->fault = members.count ? NULL : "the members of its type are not recorded";
    for (size_t i = 0; i < members.count && !shape->fault; i++) {
        ol_shape part = shape->parts[i] = ol_shape_of(arena, members.items[i].type, cpu_type);
        shape->fault = part.fault;
        widest.size = part.size > widest.size ? part.size : widest.size;
        widest.alignment = part.alignment > widest.alignment ? part.alignment : widest.alignment;
    }
    if (shape->fault)
        return;
    if (shape->type->kind == OL_TYPE_UNION)
        place_parts(arena, shape, &widest, 1);
    else
        place_parts(arena, shape, shape->parts, members.count);
}

static void shape_elements(ol_arena *arena, ol_shape *shape, uint32_t cpu_type)
{
    ol_shape *element = shape->parts = OL_NEW(arena, ol_shape);
    *element = ol_shape_of(arena, shape->type->element, cpu_type);
    shape->fault = element->fault;
    set_size(shape, (uint64_t)element->size * shape->type->count, element->alignment);
}

ol_shape ol_shape_of(ol_arena *arena, const ol_type *type, uint32_t cpu_type)
{
    ol_shape shape = {.type = type, .size = type->size, .alignment = type->size};
    if (type->kind == OL_TYPE_LONG_DOUBLE)
        shape.size = shape.alignment = cpu_type == OL_CPU_X86_64 ? 16 : 8;
    else if (type->kind == OL_TYPE_BIT_FIELD)
        shape.fault = "the places and signs of bit-fields are not recorded";
    else if (type->is_atomic && !type->size)
        shape.fault = "_Atomic changes the padding of its type";
    else if (type->kind == OL_TYPE_STRUCT || type->kind == OL_TYPE_UNION)
        shape_record(arena, &shape, cpu_type);
    else if (type->kind == OL_TYPE_ARRAY || type->kind == OL_TYPE_COMPLEX)
        shape_elements(arena, &shape, cpu_type);
    else if (!type->size)
        shape.fault = "its type is not recorded in full";
    return shape;
}
