// Telling printable text from bytes that a terminal or a JSON reader would act on or reject.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returns the length of the UTF-8 character at `text`, or 0 if the bytes there are not one.
size_t ol_decode_utf8(const char *text, uint32_t *character);
// Controls, line separators, and the marks that reorder or hide text.
bool ol_is_control(uint32_t character);

static inline bool ol_is_plain_ascii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

// How much of the start of `text` is that.
static inline size_t ol_plain_length(const char *text)
{
    size_t length = 0;
    while (ol_is_plain_ascii(text[length]))
        length++;
    return length;
}
