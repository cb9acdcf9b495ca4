#include "output/text.h"

#include "output/unicode.h"

#include <stdio.h>

enum { ESCAPE_WIDTH = sizeof "\\x00" - 1 };

static const char *const STYLES[] = {
    [OL_BOLD] = "\033[1m",   [OL_DIM] = "\033[2m",     [OL_RED] = "\033[31m",
    [OL_GREEN] = "\033[32m", [OL_YELLOW] = "\033[33m", [OL_CYAN] = "\033[36m",
};

// Returns the width of the text up to `end` once escaped, and appends it if there is a buffer.
static size_t escape(ol_buffer *buffer, const char *text, const char *end)
{
    size_t width = 0;
    while (text < end) {
        size_t size = 0;
        uint32_t character;
        while (text + size < end && ol_is_plain_ascii(text[size]))
            size++;
        width += size;
        if (!size) {
            size = ol_decode_utf8(text, &character);
            size = size && !ol_is_control(character) ? size : 0;
            width += size > 0;
        }
        if (size && buffer)
            ol_append(buffer, text, size);
        if (!size) {
            char escaped[ESCAPE_WIDTH + 1];
            snprintf(escaped, sizeof escaped, "\\x%02x", (uint8_t)*text);
            width += ESCAPE_WIDTH;
            if (buffer)
                ol_append(buffer, escaped, ESCAPE_WIDTH);
        }
        text += size ? size : 1;
    }
    return width;
}

static void put_part(ol_text *out, ol_style style, const char *text, const char *end)
{
    bool styled = out->color && style != OL_PLAIN;
    if (styled)
        ol_append_string(out->buffer, STYLES[style]);
    out->column += escape(out->buffer, text, end);
    if (styled)
        ol_append_string(out->buffer, "\033[0m");
}

size_t ol_text_width(const char *text)
{
    size_t plain = ol_plain_length(text);
    return text[plain] ? plain + escape(NULL, text + plain, text + strlen(text)) : plain;
}

void ol_put(ol_text *out, ol_style style, const char *text)
{
    put_part(out, style, text, text + strlen(text));
}

void ol_put_plain(ol_text *out, ol_style style, const char *text, size_t length)
{
    if (out->color && style != OL_PLAIN) {
        put_part(out, style, text, text + length);
        return;
    }
    ol_append(out->buffer, text, length);
    out->column += length;
}

void ol_print(ol_text *out, ol_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ol_vformat(out->buffer->arena, format, arguments);
    va_end(arguments);
    ol_put(out, style, text);
}

// A method's name, such as "+[Foo load]", is one word.
static const char *word_end(const char *word)
{
    word += strspn(word, " ");
    const char *end = word + strcspn(word, " "), *open = memchr(word, '[', (size_t)(end - word));
    if (open && *end && !memchr(open, ']', (size_t)(end - open)))
        end += 1 + strcspn(end + 1, " ");
    return end;
}

static void wrap(ol_text *out, ol_style style, size_t indent, const char *text)
{
    while (*text) {
        const char *end = text;
        for (size_t column = out->column; *end;) {
            const char *next = word_end(end);
            column += escape(NULL, end, next);
            if (column > out->width && (end > text || out->column > indent))
                break;
            end = next;
        }
        if (end > text)
            put_part(out, style, text, end);
        text = end + strspn(end, " ");
        if (*text) {
            ol_end_line(out);
            ol_pad_to(out, indent);
        }
    }
}

void ol_print_wrapped(ol_text *out, ol_style style, size_t indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ol_vformat(out->buffer->arena, format, arguments);
    va_end(arguments);
    wrap(out, style, indent, text);
}

void ol_paragraph(ol_text *out, ol_style style, size_t indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ol_vformat(out->buffer->arena, format, arguments);
    va_end(arguments);
    ol_pad_to(out, indent);
    wrap(out, style, indent, text);
    ol_end_line(out);
}

void ol_pad_to(ol_text *out, size_t column)
{
    static const char spaces[] = "                                ";
    while (out->column < column) {
        size_t count =
            column - out->column < sizeof spaces ? column - out->column : sizeof spaces - 1;
        ol_append(out->buffer, spaces, count);
        out->column += count;
    }
}

void ol_end_line(ol_text *out)
{
    ol_append(out->buffer, "\n", 1);
    out->column = 0;
}

const char *ol_address_text(ol_arena *arena, ol_addr address)
{
    return address ? ol_hex(ol_alloc(arena, OL_HEX_SIZE, 1), address) : "-";
}

const char *ol_number_text(ol_arena *arena, size_t number)
{
    return number < 1000
               ? ol_format(arena, "%zu", number)
               : ol_format(arena, "%s,%03zu", ol_number_text(arena, number / 1000), number % 1000);
}

const char *ol_counted(ol_arena *arena, size_t count, const char *one, const char *many)
{
    return ol_format(arena, "%s %s", ol_number_text(arena, count), count == 1 ? one : many);
}
