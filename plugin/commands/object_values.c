#include "commands/object_values.h"

#include <float.h>
#include <math.h>

enum { PARTS_SHOWN = 32 };

static const char *integer_text(ol_arena *arena, const ol_datum *value)
{
    char digits[sizeof "-340282366920938463463374607431768211455"], *end = digits + sizeof digits;
    char *at = end;
    __uint128_t rest = (__uint128_t)value->high << 64 | value->low;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value->is_negative)
        *--at = '-';
    return ol_copy_text(arena, at, (size_t)(end - at));
}

// As few digits as read back to the same number.
static const char *real_text(ol_arena *arena, double real, bool as_float)
{
    if (!isfinite(real))
        return isnan(real) ? "nan" : real < 0 ? "-inf" : "inf";
    int digits = as_float ? FLT_DIG : DBL_DIG;
    char *text;
    do
        text = ol_format(arena, "%.*g", digits, real);
    while ((as_float ? strtof(text, NULL) : strtod(text, NULL)) != real &&
           ++digits <= DBL_DECIMAL_DIG);
    char *comma = strchr(text, ','); // the debugger's scripts may have set a locale
    if (comma)
        *comma = '.';
    return strpbrk(text, ".e") ? text : ol_format(arena, "%s.0", text);
}

static const char *hex_text(ol_arena *arena, const uint8_t *bytes, size_t count, bool spaced)
{
    ol_strings pairs = {0};
    for (size_t i = 0; i < count; i++)
        OL_PUSH(arena, pairs, ol_format(arena, "%02x", bytes[i]));
    return ol_join(arena, pairs, spaced ? " " : "");
}

static uint32_t shown_count(const ol_datum *value)
{
    return value->count < PARTS_SHOWN ? value->count : PARTS_SHOWN;
}

static const char *more_text(ol_arena *arena, const ol_datum *value)
{
    size_t more = (size_t)value->count + value->left_out - shown_count(value);
    return more ? ol_format(arena, " ... %s more", ol_number_text(arena, more)) : "";
}

static const char *list_text(ol_arena *arena, const ol_datum *value)
{
    bool is_struct = value->type->kind == OL_TYPE_STRUCT;
    ol_strings parts = {0};
    for (size_t i = 0; i < shown_count(value); i++) {
        const char *name = is_struct ? value->type->members.items[i].name : "";
        OL_PUSH(arena, parts,
                ol_format(arena, "%s%s%s", name, *name ? " = " : "",
                          ol_datum_text(arena, &value->parts[i])));
    }
    return ol_format(arena, is_struct ? "{%s%s}" : "[%s%s]", ol_join(arena, parts, ", "),
                     more_text(arena, value));
}

static const char *pointer_text(ol_arena *arena, const ol_datum *value)
{
    ol_type_kind kind = value->type->kind;
    if (!value->low)
        return kind == OL_TYPE_OBJECT || kind == OL_TYPE_BLOCK || kind == OL_TYPE_CLASS ? "nil"
                                                                                        : "NULL";
    if (!value->referent)
        return ol_address_text(arena, value->low);
    return ol_format(arena, kind == OL_TYPE_STRING ? OL_ADDR " \"%s\"" : OL_ADDR " (%s)",
                     value->low, value->referent);
}

const char *ol_datum_text(ol_arena *arena, const ol_datum *value)
{
    switch (value->kind) {
    case OL_VALUE_INTEGER:
        return integer_text(arena, value);
    case OL_VALUE_BOOL:
        return value->low ? "true" : "false";
    case OL_VALUE_FLOAT:
        return real_text(arena, value->real, value->type->size == sizeof(float));
    case OL_VALUE_POINTER:
        return pointer_text(arena, value);
    case OL_VALUE_LIST:
        return list_text(arena, value);
    default:
        if (!value->bytes)
            return ol_format(arena, "unknown (%s)", value->reason);
        return ol_format(arena, "<%s%s> (%s)",
                         hex_text(arena, value->bytes, shown_count(value), true),
                         more_text(arena, value), value->reason);
    }
}

typedef void writer(ol_arena *arena, const char *key, const ol_datum *value, ol_json *json);

static void write_tree(ol_arena *arena, const char *key, const ol_datum *value, writer *write_leaf,
                       ol_json *json)
{
    if (value->kind != OL_VALUE_LIST) {
        write_leaf(arena, key, value, json);
        return;
    }
    ol_json_begin_array(json, key);
    for (size_t i = 0; i < value->count; i++)
        write_tree(arena, NULL, &value->parts[i], write_leaf, json);
    ol_json_end_array(json);
}

static void write_value(ol_arena *arena, const char *key, const ol_datum *value, ol_json *json)
{
    if (value->kind == OL_VALUE_POINTER) {
        ol_json_address(json, key, value->low);
    } else if (value->kind == OL_VALUE_FLOAT) {
        // JSON has no NaN or infinity, and its readers take every number for a double.
        (isfinite(value->real) ? ol_json_literal
                               : ol_json_string)(json, key, real_text(arena, value->real, false));
    } else if (value->kind == OL_VALUE_RAW) {
        ol_json_begin_object(json, key);
        ol_json_string(json, "bytes",
                       value->bytes ? hex_text(arena, value->bytes, value->count, false) : NULL);
        ol_json_string(json, "reason", value->reason);
        ol_json_end_object(json);
    } else {
        ol_json_literal(json, key, ol_datum_text(arena, value));
    }
}

static void write_referent(ol_arena *arena, const char *key, const ol_datum *value, ol_json *json)
{
    (void)arena;
    ol_json_string(json, key, value->referent);
}

static bool has_referent(const ol_datum *value)
{
    for (size_t i = 0; value->kind == OL_VALUE_LIST && i < value->count; i++)
        if (has_referent(&value->parts[i]))
            return true;
    return value->referent;
}

void ol_json_datum_members(ol_arena *arena, const ol_datum *value, ol_json *json)
{
    write_tree(arena, "value", value, write_value, json);
    if (has_referent(value))
        write_tree(arena, "referent", value, write_referent, json);
}
