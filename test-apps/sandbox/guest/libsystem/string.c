// Memory and strings.
#include "libsystem.h"

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

void *memset(void *to, int byte, size_t size)
{
    char *p = to;
    for (; size >= 8; size -= 8, p += 8)
        *(unaligned_word *)p = UINT64_C(0x0101010101010101) * (uint8_t)byte;
    while (size--)
        *p++ = (char)byte;
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    char *p = to;
    const char *q = from;
    if (p > q && p < q + size) {
        while (size--)
            p[size] = q[size];
        return to;
    }
    for (; size >= 8; size -= 8, p += 8, q += 8)
        *(unaligned_word *)p = *(const unaligned_word *)q;
    while (size--)
        *p++ = *q++;
    return to;
}
ALIAS(memcpy, memmove);
ALIAS(__memcpy_chk, memmove);
ALIAS(__memmove_chk, memmove);
ALIAS(__memset_chk, memset);
ALIAS(__bzero, bzero);
ALIAS(bcmp, memcmp);

void bzero(void *to, size_t size)
{
    memset(to, 0, size);
}

int memcmp(const uint8_t *a, const uint8_t *b, size_t size)
{
    for (; size; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const uint8_t *p, int byte, size_t size)
{
    for (; size; size--, p++)
        if (*p == (uint8_t)byte)
            return (void *)p;
    return NULL;
}

size_t strnlen(const char *s, size_t limit)
{
    size_t length = 0;
    while (length < limit && s[length])
        length++;
    return length;
}

int strncmp(const char *a, const char *b, size_t limit)
{
    for (; limit; limit--, a++, b++)
        if (*a != *b || !*a)
            return (uint8_t)*a - (uint8_t)*b;
    return 0;
}

size_t strlen(const char *s)
{
    return strnlen(s, SIZE_MAX);
}

int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, SIZE_MAX);
}

char *strchr(const char *s, int c)
{
    return memchr((const uint8_t *)s, c, strlen(s) + 1);
}

char *strcpy(char *to, const char *from)
{
    return memmove(to, from, strlen(from) + 1);
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
    return memmove(memset(to, 0, size), from, strnlen(from, size));
}

size_t strlcpy(char *to, const char *from, size_t size)
{
    if (size) {
        size_t length = strnlen(from, size - 1);
        ((char *)memmove(to, from, length))[length] = 0;
    }
    return strlen(from);
}

char *strstr(const char *s, const char *part)
{
    for (size_t length = strlen(part); strncmp(s, part, length) != 0; s++)
        if (!*s)
            return NULL;
    return (char *)s;
}

size_t strcspn(const char *s, const char *stops)
{
    size_t length = 0;
    while (!strchr(stops, s[length]))
        length++;
    return length;
}

static int lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c + 32 : c;
}

int strcasecmp(const char *a, const char *b)
{
    while (*a && lower((uint8_t)*a) == lower((uint8_t)*b))
        a++, b++;
    return lower((uint8_t)*a) - lower((uint8_t)*b);
}

int fls(int value)
{
    return value ? 32 - __builtin_clz(value) : 0;
}

char *strndup(const char *s, size_t limit)
{
    size_t length = strnlen(s, limit);
    return memmove(calloc(1, length + 1), s, length);
}

char *strdup(const char *s)
{
    return strndup(s, SIZE_MAX);
}

void memset_pattern16(char *to, const char *pattern, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = pattern[i % 16];
}
