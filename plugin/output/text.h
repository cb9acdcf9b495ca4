// Text for people. All of it is escaped on the way in, so a name from the target can neither start
// a line nor send the terminal a command.
#pragma once

#include "output/buffer.h"

typedef enum { OL_PLAIN, OL_BOLD, OL_DIM, OL_RED, OL_GREEN, OL_YELLOW, OL_CYAN } ol_style;

typedef struct {
    ol_buffer *buffer;
    bool color;
    size_t width;  // of the terminal; SIZE_MAX when there is none
    size_t column; // of the next character
} ol_text;

void ol_put(ol_text *out, ol_style style, const char *text);
// The same, and quicker, for text that ol_plain_length() has covered.
void ol_put_plain(ol_text *out, ol_style style, const char *text, size_t length);
void ol_print(ol_text *out, ol_style style, const char *format, ...) OL_PRINTF(3);
// Breaks between words at the terminal's width, and goes on at `indent`.
void ol_print_wrapped(ol_text *out, ol_style style, size_t indent, const char *format, ...)
    OL_PRINTF(4);
// The same, as whole lines.
void ol_paragraph(ol_text *out, ol_style style, size_t indent, const char *format, ...)
    OL_PRINTF(4);
void ol_pad_to(ol_text *out, size_t column);
void ol_end_line(ol_text *out);

// How many columns ol_put() gives it.
size_t ol_text_width(const char *text);

// "0x…", or "-" for 0.
const char *ol_address_text(ol_arena *arena, ol_addr address);
// "1 class" or "12,000 classes".
const char *ol_counted(ol_arena *arena, size_t count, const char *one, const char *many);
const char *ol_number_text(ol_arena *arena, size_t number);
