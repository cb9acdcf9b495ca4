#include "types/identity.h"

ol_addr ol_without_signature(ol_model *model, uint64_t pointer)
{
    const ol_runtime *runtime = ol_runtime_of(model);
    return ol_macho_is_arm64e(&runtime->image->macho) ? ol_strip(runtime, pointer) : pointer;
}

// Reading a class reports its faults, so first see that it is one: within two steps, the isa of
// any class or metaclass leads to a root metaclass, which is its own.
static ol_role role_of(ol_model *model, ol_addr cls)
{
    ol_addr root = ol_class_field(model, ol_class_field(model, cls, OL_CLASS_ISA), OL_CLASS_ISA);
    bool has_root = ol_class_field(model, root, OL_CLASS_ISA) == root &&
                    ol_claimed_role(model, root) == OL_ROLE_METACLASS;
    return has_root ? ol_claimed_role(model, cls) : OL_ROLE_NONE;
}

static ol_addr class_pointer(const ol_identity *identity)
{
    return identity->kind == OL_IS_TAGGED ? identity->tagged.cls : identity->isa.cls;
}

static void want_roles(ol_model *model, const ol_identity *identities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ol_want(model->reader, class_pointer(&identities[i]), OL_CLASS_SIZE);
    for (size_t i = 0; i < count; i++) {
        ol_addr cls = class_pointer(&identities[i]);
        ol_want(model->reader, ol_class_field(model, cls, OL_CLASS_ISA), OL_CLASS_SIZE);
        ol_want(model->reader, ol_class_field(model, cls, OL_CLASS_BITS), sizeof(uint32_t));
    }
}

// Whatever may be in memory is an instance until its isa has been read.
static ol_identity judge_pointer(ol_model *model, const ol_tagging *tagging, uint64_t pointer)
{
    ol_identity identity = {.kind = OL_IS_TAGGED, .address = pointer};
    if (ol_decode_tagged(model, tagging, pointer, &identity.tagged))
        return identity;
    identity.address = ol_without_signature(model, pointer);
    identity.kind = !pointer ? OL_IS_NIL : pointer % 8 ? OL_IS_MISALIGNED : OL_IS_INSTANCE;
    if (identity.kind == OL_IS_INSTANCE)
        ol_want(model->reader, identity.address, sizeof(uint64_t));
    return identity;
}

static ol_identity_kind judge_class(ol_model *model, const ol_identity *identity)
{
    if (identity->kind != OL_IS_TAGGED && identity->kind != OL_IS_INSTANCE)
        return identity->kind;
    ol_role of_class = role_of(model, class_pointer(identity));
    if (of_class == OL_ROLE_CLASS)
        return identity->kind;
    if (identity->kind == OL_IS_TAGGED)
        return OL_IS_UNREGISTERED_TAG;
    ol_role own =
        of_class == OL_ROLE_METACLASS ? ol_claimed_role(model, identity->address) : OL_ROLE_NONE;
    return own == OL_ROLE_CLASS       ? OL_IS_CLASS
           : own == OL_ROLE_METACLASS ? OL_IS_METACLASS
                                      : OL_IS_NO_OBJECT;
}

ol_identity *ol_identify(ol_model *model, ol_addresses pointers)
{
    ol_isa_format format = ol_read_isa_format(model);
    ol_tagging tagging = ol_read_tagging(model);
    ol_identity *identities = ol_alloc(model->arena, pointers.count, sizeof *identities);
    for (size_t i = 0; i < pointers.count; i++)
        identities[i] = judge_pointer(model, &tagging, pointers.items[i]);
    for (ol_identity *at = identities; at < identities + pointers.count; at++) {
        uint64_t bits;
        if (at->kind != OL_IS_INSTANCE)
            continue;
        if (ol_read_u64(model->reader, at->address, &bits))
            at->isa = ol_decode_isa(&format, bits);
        else
            at->kind = OL_IS_UNREADABLE;
    }

    want_roles(model, identities, pointers.count);
    ol_addresses classes = {0};
    for (ol_identity *at = identities; at < identities + pointers.count; at++) {
        at->kind = judge_class(model, at);
        bool has_class = at->kind == OL_IS_INSTANCE || at->kind == OL_IS_TAGGED;
        OL_PUSH(model->arena, classes,
                has_class                 ? class_pointer(at)
                : at->kind == OL_IS_CLASS ? at->address
                                          : 0);
    }
    ol_read_classes(model, classes);
    for (size_t i = 0; i < classes.count; i++)
        identities[i].cls = ol_class_at(model, classes.items[i]);
    return identities;
}
