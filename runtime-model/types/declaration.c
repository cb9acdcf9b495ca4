#include "types/declaration.h"

// A signature begins with the result, then the receiver: self and _cmd, or the block.
enum { FIRST_BLOCK_ARGUMENT = 2, FIRST_METHOD_ARGUMENT = 3 };

typedef OL_VECTOR(char) text;

static void append(ol_arena *arena, text *out, const char *part, size_t length)
{
    OL_RESERVE(arena, *out, out->count + length + 1);
    memcpy(out->items + out->count, part, length);
    out->count += length;
}

static void append_both(ol_arena *arena, text *out, const char *first, const char *second)
{
    append(arena, out, first, strlen(first));
    append(arena, out, second, strlen(second));
}

static const char *specify(ol_arena *arena, const char *specifier, const char *declarator)
{
    return ol_format(arena, "%s%s%s", specifier, *declarator && *declarator != '[' ? " " : "",
                     declarator);
}

// "Foo<A><B>" gives "Foo<A, B> *name", and "<A>" gives "id<A> name".
static const char *declare_object(ol_arena *arena, const char *encoded, const char *declarator)
{
    bool is_id = !*encoded || *encoded == '<';
    text specifier = {0};
    append_both(arena, &specifier, is_id ? "id" : "", "");
    for (const char *joint; (joint = strstr(encoded, "><")); encoded = joint + 2) {
        append(arena, &specifier, encoded, (size_t)(joint - encoded));
        append(arena, &specifier, ", ", 2);
    }
    append_both(arena, &specifier, encoded, "");
    return specify(arena, specifier.items,
                   is_id ? declarator : ol_format(arena, "*%s", declarator));
}

static const char *declare_block(ol_arena *arena, ol_members signature, const char *declarator)
{
    text call = {0};
    append_both(arena, &call, "(^", declarator);
    append_both(arena, &call, ")(", signature.count == FIRST_BLOCK_ARGUMENT ? "void" : "");
    for (size_t i = FIRST_BLOCK_ARGUMENT; i < signature.count; i++)
        append_both(arena, &call, i > FIRST_BLOCK_ARGUMENT ? ", " : "",
                    ol_declare_type(arena, signature.items[i].type, ""));
    append(arena, &call, ")", 1);
    return signature.count ? ol_declare_type(arena, signature.items[0].type, call.items)
                           : specify(arena, "void", call.items);
}

// Only one that has no tag is spelled out.
static const char *record_specifier(ol_arena *arena, const ol_type *type)
{
    text specifier = {0};
    append_both(arena, &specifier, type->kind == OL_TYPE_UNION ? "union " : "struct ", type->name);
    if (*type->name)
        return specifier.items;
    append_both(arena, &specifier, "{ ", type->members.count ? "" : "... ");
    OL_EACH (member, type->members)
        append_both(arena, &specifier, ol_declare_type(arena, member.type, member.name), "; ");
    append(arena, &specifier, "}", 1);
    return specifier.items;
}

static const char *declare_pointer(ol_arena *arena, const ol_type *target, const char *declarator)
{
    if (target->kind == OL_TYPE_FUNCTION)
        return ol_format(arena, "void (*%s)()", declarator);
    return ol_declare_type(
        arena, target,
        ol_format(arena, target->kind == OL_TYPE_ARRAY ? "(*%s)" : "*%s", declarator));
}

static const char *declare_unqualified(ol_arena *arena, const ol_type *type, const char *declarator)
{
    switch (type->kind) {
    case OL_TYPE_UNKNOWN:
    case OL_TYPE_FUNCTION: // not behind a pointer, its code stands for any type
        return specify(arena, "<unknown>", declarator);
    case OL_TYPE_STRING:
        return ol_format(arena, "%s *%s", type->name, declarator);
    case OL_TYPE_OBJECT:
        return declare_object(arena, type->name, declarator);
    case OL_TYPE_BLOCK:
        return declare_block(arena, type->members, declarator);
    case OL_TYPE_POINTER:
        return declare_pointer(arena, type->element, declarator);
    case OL_TYPE_BIT_FIELD: // its type is not recorded
        return ol_format(
            arena, "%s : %" PRIu32,
            specify(arena, type->count > 32 ? "unsigned long long" : "unsigned", declarator),
            type->count);
    case OL_TYPE_COMPLEX:
        return specify(arena, "_Complex", ol_declare_type(arena, type->element, declarator));
    case OL_TYPE_ARRAY:
        return ol_declare_type(arena, type->element,
                               ol_format(arena, "%s[%" PRIu32 "]", declarator, type->count));
    case OL_TYPE_STRUCT:
    case OL_TYPE_UNION:
        return specify(arena, record_specifier(arena, type), declarator);
    default:
        return specify(arena, type->name, declarator);
    }
}

// The compiler puts the const of `const int *` before the pointer, so qualifiers always lead.
const char *ol_declare_type(ol_arena *arena, const ol_type *type, const char *name)
{
    const char *declaration = declare_unqualified(arena, type, name);
    return *type->qualifiers ? ol_format(arena, "%s%s", type->qualifiers, declaration)
                             : declaration;
}

const char *ol_declare(ol_arena *arena, const char *encoding, const char *name)
{
    const ol_type *type = ol_parse_type(arena, encoding);
    return type ? ol_declare_type(arena, type, name) : NULL;
}

static void append_cast(ol_arena *arena, text *out, const ol_type *type)
{
    append(arena, out, "(", 1);
    append_both(arena, out, ol_declare_type(arena, type, ""), ")");
}

const char *ol_declare_method(ol_arena *arena, const char *selector, const char *types)
{
    ol_members signature = ol_parse_signature(arena, types);
    if (!selector || signature.count < FIRST_METHOD_ARGUMENT)
        return NULL;
    text out = {0};
    append_cast(arena, &out, signature.items[0].type);
    for (size_t i = FIRST_METHOD_ARGUMENT; i < signature.count; i++) {
        const char *colon = strchr(selector, ':');
        if (!colon)
            return NULL;
        if (i > FIRST_METHOD_ARGUMENT)
            append(arena, &out, " ", 1);
        append(arena, &out, selector, (size_t)(colon + 1 - selector));
        append_cast(arena, &out, signature.items[i].type);
        selector = colon + 1;
    }
    append_both(arena, &out, selector, "");
    return strchr(selector, ':') ? NULL : out.items;
}
