#include "types/encoding.h"

typedef struct {
    ol_arena *arena;
    const char *at;
    unsigned depth;
} parser;

static const struct {
    char code;
    uint8_t size;
    ol_type_kind kind;
    const char *name;
} SCALARS[] = {
    {'c', 1, OL_TYPE_SIGNED, "char"},
    {'s', 2, OL_TYPE_SIGNED, "short"},
    {'i', 4, OL_TYPE_SIGNED, "int"},
    {'l', 4, OL_TYPE_SIGNED, "int32_t"}, // a 64-bit long is 'q'
    {'q', 8, OL_TYPE_SIGNED, "long long"},
    {'t', 16, OL_TYPE_SIGNED, "__int128"},
    {'C', 1, OL_TYPE_UNSIGNED, "unsigned char"},
    {'S', 2, OL_TYPE_UNSIGNED, "unsigned short"},
    {'I', 4, OL_TYPE_UNSIGNED, "unsigned int"},
    {'L', 4, OL_TYPE_UNSIGNED, "uint32_t"},
    {'Q', 8, OL_TYPE_UNSIGNED, "unsigned long long"},
    {'T', 16, OL_TYPE_UNSIGNED, "unsigned __int128"},
    {'f', 4, OL_TYPE_FLOAT, "float"},
    {'d', 8, OL_TYPE_FLOAT, "double"},
    {'D', 0, OL_TYPE_LONG_DOUBLE, "long double"},
    {'B', 1, OL_TYPE_BOOL, "_Bool"},
    {'v', 0, OL_TYPE_VOID, "void"},
    {'*', 8, OL_TYPE_STRING, "char"},
    {':', 8, OL_TYPE_SELECTOR, "SEL"},
    {'#', 8, OL_TYPE_CLASS, "Class"},
    {'?', 0, OL_TYPE_FUNCTION, ""},
    {' ', 0, OL_TYPE_UNKNOWN, ""}, // clang's code for _Float16 and the like
};

static const char QUALIFIER_CODES[] = "VnNoORrA";
static const char *const QUALIFIERS[] = {"oneway ", "in ",    "inout ", "out ",
                                         "bycopy ", "byref ", "const ", "_Atomic "};

static const ol_type *parse(parser *in, bool before_name);

static bool take(parser *in, char expected)
{
    bool found = *in->at == expected;
    in->at += found;
    return found;
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool take_count(parser *in, uint32_t *out)
{
    const char *start = in->at;
    uint64_t count = 0;
    for (; *in->at >= '0' && *in->at <= '9' && count <= UINT32_MAX; in->at++)
        count = count * 10 + (uint64_t)(*in->at - '0');
    *out = (uint32_t)count;
    return in->at > start && count <= UINT32_MAX;
}

// NULL if the quote is not closed.
static const char *take_quoted(parser *in)
{
    const char *start = in->at + 1, *end = strchr(start, '"');
    if (!end)
        return NULL;
    in->at = end + 1;
    return ol_copy_text(in->arena, start, (size_t)(end - start));
}

static void take_qualifiers(parser *in, ol_type *type)
{
    size_t length = strspn(in->at, QUALIFIER_CODES);
    for (size_t i = 0; length && i < OL_COUNT(QUALIFIERS); i++)
        if (memchr(in->at, QUALIFIER_CODES[i], length))
            type->qualifiers = ol_format(in->arena, "%s%s", type->qualifiers, QUALIFIERS[i]);
    type->is_atomic = memchr(in->at, 'A', length);
    in->at += length;
}

// Up to `closer`, which is not taken. Each type may be followed by its place in a call's frame.
static bool parse_sequence(parser *in, char closer, ol_members *out)
{
    while (*in->at != closer) {
        const char *start = in->at;
        const ol_type *type = parse(in, false);
        in->at += strspn(in->at, "+-0123456789");
        if (!type || in->at == start)
            return false;
        OL_PUSH(in->arena, *out, {"", type});
    }
    return true;
}

static bool parse_object(parser *in, ol_type *type, bool before_name)
{
    type->size = 8;
    type->kind = take(in, '?') ? OL_TYPE_BLOCK : OL_TYPE_OBJECT;
    if (type->kind == OL_TYPE_BLOCK)
        return !take(in, '<') || (parse_sequence(in, '>', &type->members) && take(in, '>'));
    if (*in->at != '"')
        return true;
    // In {S="a"@"b"i}, "b" is the next member: a class's name is not followed by a type.
    const char *end = strchr(in->at + 1, '"');
    if (before_name && end && !is_one_of(end[1], "\"})"))
        return true;
    type->name = take_quoted(in);
    return type->name;
}

// A C++ tag has its template arguments, and they may hold any bracket.
static const char *take_tag(parser *in, char closer)
{
    const char *start = in->at;
    for (size_t open = 0; *in->at && (open || (*in->at != '=' && *in->at != closer)); in->at++)
        if (*in->at == '<')
            open++;
        else if (*in->at == '>' && open)
            open--;
    size_t length = (size_t)(in->at - start);
    return length == 1 && *start == '?' ? "" : ol_copy_text(in->arena, start, length);
}

static bool parse_record(parser *in, ol_type *type, char closer)
{
    type->name = take_tag(in, closer);
    take(in, '=');
    while (!take(in, closer)) {
        const char *start = in->at;
        bool is_named = *start == '"';
        ol_member member = {is_named ? take_quoted(in) : "", NULL};
        member.type = member.name ? parse(in, is_named) : NULL;
        if (!member.type || in->at == start)
            return false;
        OL_PUSH(in->arena, type->members, member);
    }
    return true;
}

static bool parse_scalar(parser *in, ol_type *type)
{
    for (size_t i = 0; i < OL_COUNT(SCALARS); i++)
        if (take(in, SCALARS[i].code)) {
            type->kind = SCALARS[i].kind;
            type->size = SCALARS[i].size;
            type->name = SCALARS[i].name;
            return true;
        }
    // Where a vector belongs, the compiler writes nothing at all.
    return is_one_of(*in->at, "\"})]0123456789");
}

static bool parse_unqualified(parser *in, ol_type *type, bool before_name)
{
    if (take(in, '@'))
        return parse_object(in, type, before_name);
    if (take(in, '{')) {
        type->kind = OL_TYPE_STRUCT;
        return parse_record(in, type, '}');
    }
    if (take(in, '(')) {
        type->kind = OL_TYPE_UNION;
        return parse_record(in, type, ')');
    }
    if (take(in, 'b')) {
        type->kind = OL_TYPE_BIT_FIELD;
        return take_count(in, &type->count);
    }
    if (take(in, '[')) {
        type->kind = OL_TYPE_ARRAY;
        type->element = take_count(in, &type->count) ? parse(in, false) : NULL;
        return type->element && take(in, ']');
    }
    if (take(in, '^')) {
        type->kind = OL_TYPE_POINTER;
        type->size = 8;
    } else if (take(in, 'j')) {
        type->kind = OL_TYPE_COMPLEX;
        type->count = 2;
    } else {
        return parse_scalar(in, type);
    }
    type->element = parse(in, before_name);
    return type->element;
}

// `before_name` says that what follows the type may be the quoted name of a struct's next member.
static const ol_type *parse(parser *in, bool before_name)
{
    if (in->depth == OL_TYPE_DEPTH_LIMIT)
        return NULL;
    ol_type *type = OL_NEW(in->arena, ol_type);
    type->name = type->qualifiers = "";
    take_qualifiers(in, type);
    in->depth++;
    bool parsed = parse_unqualified(in, type, before_name);
    in->depth--;
    return parsed ? type : NULL;
}

static bool is_within_limit(const char *encoding)
{
    return encoding && strnlen(encoding, OL_ENCODING_LIMIT) < OL_ENCODING_LIMIT;
}

const ol_type *ol_parse_type(ol_arena *arena, const char *encoding)
{
    parser in = {arena, encoding, 0};
    const ol_type *type = is_within_limit(encoding) ? parse(&in, false) : NULL;
    return type && !*in.at ? type : NULL;
}

ol_members ol_parse_signature(ol_arena *arena, const char *types)
{
    parser in = {arena, types, 0};
    ol_members members = {0};
    return is_within_limit(types) && parse_sequence(&in, '\0', &members) ? members
                                                                         : (ol_members){0};
}
