#include "output/json.h"

#include "output/unicode.h"

#include <stdio.h>

// Members down to this depth get a line each, so that a saved file diffs row by row.
enum { LINE_DEPTH = 2 };

static void break_line(ol_json *json, unsigned depth)
{
    ol_append(json->buffer, "\n    ", 1 + 2 * depth);
}

static void begin_member(ol_json *json, const char *key)
{
    if (json->has_member)
        ol_append(json->buffer, ", ", json->depth > LINE_DEPTH ? 2 : 1);
    if (json->depth && json->depth <= LINE_DEPTH)
        break_line(json, json->depth);
    json->has_member = true;
    if (key) {
        ol_append(json->buffer, "\"", 1);
        ol_append_string(json->buffer, key);
        ol_append(json->buffer, "\": ", 3);
    }
}

static void open_container(ol_json *json, const char *key, const char *bracket)
{
    begin_member(json, key);
    ol_append(json->buffer, bracket, 1);
    json->depth++;
    json->has_member = false;
}

static void close_container(ol_json *json, const char *bracket)
{
    if (--json->depth < LINE_DEPTH && json->has_member)
        break_line(json, json->depth);
    ol_append(json->buffer, bracket, 1);
    json->has_member = true;
    if (!json->depth)
        break_line(json, 0);
}

void ol_json_begin_object(ol_json *json, const char *key)
{
    open_container(json, key, "{");
}

void ol_json_end_object(ol_json *json)
{
    close_container(json, "}");
}

void ol_json_begin_array(ol_json *json, const char *key)
{
    open_container(json, key, "[");
}

void ol_json_end_array(ol_json *json)
{
    close_container(json, "]");
}

// Returns how many bytes the character took.
static size_t append_special(ol_buffer *buffer, const char *text)
{
    uint32_t character;
    size_t size = ol_decode_utf8(text, &character);
    char escaped[sizeof "\\u00000000"];
    if (size && character > '~' && !ol_is_control(character))
        ol_append(buffer, text, size);
    else if (*text == '"' || *text == '\\')
        ol_append(buffer, (char[]){'\\', *text}, 2);
    else
        ol_append(buffer, escaped,
                  (size_t)snprintf(escaped, sizeof escaped, "\\u%04x", size ? character : 0xfffd));
    return size ? size : 1;
}

void ol_json_string(ol_json *json, const char *key, const char *text)
{
    if (!text) {
        ol_json_null(json, key);
        return;
    }
    begin_member(json, key);
    ol_append(json->buffer, "\"", 1);
    while (*text) {
        size_t size = 0;
        while (ol_is_plain_ascii(text[size]) && text[size] != '"' && text[size] != '\\')
            size++;
        ol_append(json->buffer, text, size);
        text += size ? size : append_special(json->buffer, text);
    }
    ol_append(json->buffer, "\"", 1);
}

void ol_json_strings(ol_json *json, const char *key, ol_strings texts)
{
    ol_json_begin_array(json, key);
    OL_EACH (text, texts)
        ol_json_string(json, NULL, text);
    ol_json_end_array(json);
}

void ol_json_address(ol_json *json, const char *key, ol_addr address)
{
    char space[OL_HEX_SIZE];
    ol_json_string(json, key, address ? ol_hex(space, address) : NULL);
}

void ol_json_bool(ol_json *json, const char *key, bool value)
{
    ol_json_literal(json, key, value ? "true" : "false");
}

void ol_json_count(ol_json *json, const char *key, uint64_t value)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    ol_json_literal(json, key, digits);
}

void ol_json_count_if(ol_json *json, const char *key, bool is_known, uint64_t value)
{
    if (is_known)
        ol_json_count(json, key, value);
    else
        ol_json_null(json, key);
}

void ol_json_null(ol_json *json, const char *key)
{
    ol_json_literal(json, key, "null");
}

void ol_json_literal(ol_json *json, const char *key, const char *literal)
{
    begin_member(json, key);
    ol_append_string(json->buffer, literal);
}
