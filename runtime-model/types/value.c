#include "types/value.h"

#include "types/referents.h"
#include "types/scalar.h"

typedef struct {
    ol_model *model;
    const ol_identity *object;
    uint32_t instance_size;
    ol_data pointers;
    size_t cost, cost_before_ivar;
    bool is_cut, has_hole; // in the present ivar
} walk;

static bool is_exhausted(const walk *state)
{
    return state->cost - state->cost_before_ivar >= OL_IVAR_COST_LIMIT;
}

static void cut(walk *state, ol_datum *value, uint32_t kept, uint32_t all)
{
    value->count = kept;
    value->left_out = all - kept;
    state->is_cut |= kept < all;
}

static void read_raw(walk *state, ol_addr address, uint32_t size, const char *reason, ol_datum *out)
{
    uint32_t limit = is_exhausted(state) ? 0 : OL_ELEMENT_LIMIT;
    cut(state, out, size < limit ? size : limit, size);
    out->kind = OL_VALUE_RAW;
    out->bytes = out->count ? ol_read(state->model->reader, address, out->count) : (uint8_t *)"";
    out->reason = out->bytes ? reason : "its memory cannot be read";
    state->has_hole |= !out->bytes;
    state->cost += out->count;
}

static void read_value(walk *state, const ol_shape *shape, ol_addr address, ol_datum *out);

static void read_parts(walk *state, const ol_shape *shape, ol_addr address, ol_datum *out)
{
    bool is_struct = shape->type->kind == OL_TYPE_STRUCT;
    uint32_t all = is_struct ? (uint32_t)shape->type->members.count : shape->type->count;
    uint32_t most = all < OL_ELEMENT_LIMIT ? all : OL_ELEMENT_LIMIT, kept = 0;
    out->kind = OL_VALUE_LIST;
    out->parts = ol_alloc(state->model->arena, most, sizeof *out->parts);
    for (; kept < most && !is_exhausted(state); kept++) {
        const ol_shape *part = &shape->parts[is_struct ? kept : 0];
        read_value(state, part, address + (is_struct ? part->offset : (uint64_t)kept * part->size),
                   &out->parts[kept]);
    }
    state->cost += most - kept;
    cut(state, out, kept, all);
}

static void read_value(walk *state, const ol_shape *shape, ol_addr address, ol_datum *out)
{
    out->type = shape->type;
    state->cost++;
    if (shape->type->kind == OL_TYPE_UNION) {
        read_raw(state, address, shape->size, "a union does not record which member is in use",
                 out);
    } else if (shape->parts) {
        read_parts(state, shape, address, out);
    } else {
        const uint8_t *bytes = ol_read(state->model->reader, address, shape->size);
        if (!bytes || !ol_decode_scalar(shape, bytes, out))
            read_raw(state, address, shape->size, "no double has the value of this long double",
                     out);
        else if (out->kind == OL_VALUE_POINTER)
            OL_PUSH(state->model->arena, state->pointers, out);
    }
}

// A bit-field's offset is that of the byte where it starts, but its size is its type's.
static uint32_t extent_of(const walk *state, ol_ivar ivar, const ol_type *type)
{
    if (!type || type->kind != OL_TYPE_BIT_FIELD || ivar.offset >= state->instance_size)
        return ivar.size;
    uint32_t touched = type->count / 8 + (type->count % 8 > 1 ? 2 : 1);
    uint32_t room = state->instance_size - ivar.offset;
    return touched < room ? touched : room;
}

static void read_ivar(walk *state, ol_ivar ivar, ol_datum *out)
{
    ol_model *model = state->model;
    const ol_type *type = out->type = ol_parse_type(model->arena, ivar.encoding);
    ol_shape shape = {.fault = *ivar.encoding ? "its type encoding is not understood"
                                              : "its type is not recorded"};
    if (type)
        shape = ol_shape_of(model->arena, type, model->runtime->image->macho.cpu_type);
    if (!shape.fault && shape.size != ivar.size)
        shape.fault =
            ol_format(model->arena, "it takes %" PRIu32 " bytes, and its encoding implies %" PRIu32,
                      ivar.size, shape.size);
    uint32_t size = extent_of(state, ivar, type);
    ol_addr address = state->object->address + ivar.offset;
    if ((uint64_t)ivar.offset + size > state->instance_size) {
        out->reason = "it lies outside the instance";
        state->has_hole = true;
    } else if (shape.fault) {
        read_raw(state, address, size, shape.fault, out);
    } else {
        read_value(state, &shape, address, out);
        if (!ivar.offset && out->kind == OL_VALUE_POINTER)
            out->low = state->object->isa.cls; // the root class declares the isa as a Class
    }
}

static ol_ivar_value value_of(walk *state, const ol_class *cls, ol_ivar ivar)
{
    ol_model *model = state->model;
    ol_datum *value = OL_NEW(model->arena, ol_datum);
    state->cost += 1 + strlen(ivar.name) + strlen(ivar.encoding);
    state->cost_before_ivar = state->cost;
    state->is_cut = state->has_hole = false;
    read_ivar(state, ivar, value);
    if (state->has_hole)
        ol_report(model, state->object->address + ivar.offset, "ivar %s of %s: %s", ivar.name,
                  ol_class_label(model->arena, cls),
                  value->reason ? value->reason : "part of its memory cannot be read");
    return (ol_ivar_value){ivar, cls, value, state->is_cut};
}

uint32_t ol_instance_size(ol_model *model, const ol_class *cls)
{
    uint32_t size;
    ol_read_u32(model->reader, cls->ro + OL_RO_INSTANCE_SIZE, &size);
    return size;
}

ol_ivar_values ol_read_ivar_values(ol_model *model, const ol_identity *object)
{
    walk state = {model, object, .instance_size = ol_instance_size(model, object->cls)};
    ol_want(model->reader, object->address,
            state.instance_size < OL_IVAR_COST_LIMIT ? state.instance_size : OL_IVAR_COST_LIMIT);
    ol_class_list chain = {0};
    for (ol_class *cls = object->cls; cls; cls = cls->superclass)
        OL_PUSH(model->arena, chain, cls);
    ol_want_ivars(model, chain);

    ol_ivar_values values = {0};
    bool has_room = true;
    while (chain.count && has_room) {
        const ol_class *cls = chain.items[--chain.count];
        ol_ivar_list ivars = ol_read_ivars(model, cls);
        for (size_t i = 0; i < ivars.count && (has_room = state.cost < OL_OBJECT_COST_LIMIT); i++)
            OL_PUSH(model->arena, values, value_of(&state, cls, ivars.items[i]));
    }
    if (!has_room)
        ol_report(model, object->address,
                  "the object is too large: only its first %zu ivars are shown", values.count);
    ol_find_referents(model, state.pointers);
    return values;
}
