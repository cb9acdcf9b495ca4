#include "log.h"

static void write_line(const char *format, va_list arguments)
{
    char *message;
    char *line;
    vasprintf(&message, format, arguments);
    asprintf(&line, "objc[%d]: %s\n", getpid(), message);
    write(2, line, strlen(line));
    free(line);
    free(message);
}

void inform(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
    abort();
}
