#include "suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 128 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Edits, counting two swapped letters as one and ignoring case. Both are shorter than LONGEST.
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i && j ? least(least(above[j], row[j - 1]) + 1,
                                    above[j - 1] + !same(a[i - 1], b[j - 1]))
                            : i + j;
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *ol_did_you_mean(ol_arena *arena, const char *typed, ol_strings names)
{
    size_t length = strlen(typed), best = least(length / 4, 2) + 2;
    const char *nearest = NULL;
    OL_EACH (name, names) {
        size_t name_length = strlen(name);
        if (length >= LONGEST || name_length >= LONGEST || name_length >= length + best ||
            length >= name_length + best)
            continue;
        size_t edits = distance(typed, length, name, name_length);
        if (edits < best) {
            best = edits;
            nearest = name;
        }
    }
    return nearest ? ol_format(arena, "; did you mean %s?", nearest) : "";
}
