// JSON, written as it is produced: a class table is too large to build as a tree first.
// `key` is the member's name in an object, and NULL in an array.
#pragma once

#include "output/buffer.h"

enum { OL_JSON_SCHEMA = 1 };

typedef struct {
    ol_buffer *buffer;
    unsigned depth;
    bool has_member; // the innermost open object or array has one already
} ol_json;

void ol_json_begin_object(ol_json *json, const char *key);
void ol_json_end_object(ol_json *json);
void ol_json_begin_array(ol_json *json, const char *key);
void ol_json_end_array(ol_json *json);

// NULL gives null. Bytes that are not UTF-8 come out as U+FFFD.
void ol_json_string(ol_json *json, const char *key, const char *text);
void ol_json_strings(ol_json *json, const char *key, ol_strings texts);
// 0 gives null.
void ol_json_address(ol_json *json, const char *key, ol_addr address);
void ol_json_bool(ol_json *json, const char *key, bool value);
void ol_json_count(ol_json *json, const char *key, uint64_t value);
void ol_json_count_if(ol_json *json, const char *key, bool is_known, uint64_t value); // or null
void ol_json_null(ol_json *json, const char *key);
// `literal` is already JSON, such as a formatted number.
void ol_json_literal(ol_json *json, const char *key, const char *literal);
