// Output. A FILE * is the descriptor itself, and the host does the formatting.
#include "libsystem.h"

void *__stderrp = (void *)2;

int fputs(const char *text, int file)
{
    return (int)write(file, text, strlen(text));
}

size_t fwrite(const void *items, size_t size, size_t count, int file)
{
    return write(file, items, size * count) < 0 ? 0 : count;
}

int fputc(int character, int file)
{
    char byte = (char)character;
    return write(file, &byte, 1) < 0 ? -1 : character;
}

int vasprintf(char **out, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    size_t size = vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    *out = malloc(size);
    return vsnprintf(*out, size, format, arguments);
}

// The body of a variadic function: returns what `call` makes of its `arguments`.
#define FORWARD(call)            \
    va_list arguments;           \
    va_start(arguments, format); \
    int result = (call);         \
    va_end(arguments);           \
    return result

int printf(const char *format, ...)
{
    FORWARD(vdprintf(1, format, arguments));
}

int dprintf(int file, const char *format, ...)
{
    FORWARD(vdprintf(file, format, arguments));
}
ALIAS(fprintf, dprintf);

int snprintf(char *buffer, size_t size, const char *format, ...)
{
    FORWARD(vsnprintf(buffer, size, format, arguments));
}

int sprintf(char *buffer, const char *format, ...)
{
    FORWARD(vsnprintf(buffer, SIZE_MAX, format, arguments));
}

int asprintf(char **out, const char *format, ...)
{
    FORWARD(vasprintf(out, format, arguments));
}

int puts(const char *text)
{
    return printf("%s\n", text);
}
