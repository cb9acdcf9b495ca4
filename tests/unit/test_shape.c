#include "dyld/macho.h"
#include "support/unit.h"
#include "types/scalar.h"

#include <math.h>

static ol_shape shape_on(uint32_t cpu_type, const char *encoding)
{
    const ol_type *type = ol_parse_type(arena, encoding);
    assert_non_null(type);
    return ol_shape_of(arena, type, cpu_type);
}

// Apart from long double, a 64-bit host lays these out as every target does.
#define ASSERT_AS_COMPILED(encoding, last, ...)                                              \
    do {                                                                                     \
        typedef struct {                                                                     \
            __VA_ARGS__                                                                      \
        } compiled;                                                                          \
        assert_shape(shape_on(OL_CPU_ARM64, encoding), sizeof(compiled), _Alignof(compiled), \
                     offsetof(compiled, last));                                              \
    } while (0)

static void assert_shape(ol_shape shape, size_t size, size_t alignment, size_t last_offset)
{
    assert_null(shape.fault);
    assert_int_equal(shape.size, size);
    assert_int_equal(shape.alignment, alignment);
    assert_int_equal(shape.parts[shape.type->members.count - 1].offset, last_offset);
}

static void structs_are_laid_out_as_the_compiler_does(void)
{
    ASSERT_AS_COMPILED("{?=cdc}", c, char a; double b; char c;);
    ASSERT_AS_COMPILED("{?=clL}", c, char a; int32_t b; uint32_t c;);
    ASSERT_AS_COMPILED("{?=c[3s]B}", c, char a; short b[3]; _Bool c;);
    ASSERT_AS_COMPILED(
        "{?=c[2{?=ic}]c}", c, char a; struct {
            int x;
            char y;
        } b[2];
        char c;);
    ASSERT_AS_COMPILED(
        "{?=c(?=[5c]i)c}", c, char a; union {
            char x[5];
            int y;
        } b;
        char c;);
    ASSERT_AS_COMPILED("{?=cjfc}", c, char a; _Complex float b; char c;);
    ASSERT_AS_COMPILED("{?=ctc}", c, char a; __int128_t b; char c;);
    ASSERT_AS_COMPILED("{?=c^{Opaque}@?c}", c, char a; void *b[2]; char c;);
    ASSERT_AS_COMPILED("{?=[100000000q]c}", c, int64_t a[100000000]; char c;);
}

static void long_double_is_the_targets(void)
{
    assert_shape(shape_on(OL_CPU_ARM64, "{?=cD}"), 16, 8, 8);
    assert_shape(shape_on(OL_CPU_X86_64, "{?=cD}"), 32, 16, 16);
}

static void what_an_encoding_leaves_open_is_a_fault(void)
{
    const char *const encodings[] = {
        "v",
        "?",
        "b3",
        "{S=b3i}",
        "{Opaque}",
        "{Empty=}",
        "[4]",
        "A{S=ccc}",
        "{S=\"v\"\"i\"i}",
        "{S=[0i]}",
        "(U=i{Opaque})",
        "[4294967295[4294967295q]]",
        "{S=[4294967295c][4294967295c]}",
    };
    for (size_t i = 0; i < OL_COUNT(encodings); i++)
        assert_non_null(shape_on(OL_CPU_ARM64, encodings[i]).fault);
}

static bool decode_x87(uint16_t exponent, uint64_t significand, double *out)
{
    uint8_t bytes[16] = {[8] = (uint8_t)exponent, (uint8_t)(exponent >> 8), 0xaa};
    ol_put_u64(bytes, significand);
    ol_shape shape = shape_on(OL_CPU_X86_64, "D");
    ol_datum value = {0};
    bool decoded = ol_decode_scalar(&shape, bytes, &value);
    *out = value.real;
    return decoded;
}

static void x87_values_are_exact_or_refused(void)
{
    double real;
    assert_true(decode_x87(0xc000, 0xa000000000000000, &real) && real == -2.5);
    assert_true(decode_x87(0x3ffb, 0xccccccccccccd000, &real) && real == 0.1);
    assert_true(decode_x87(0x8000, 0, &real) && real == 0 && signbit(real));
    assert_true(decode_x87(0x7fff, 0x8000000000000000, &real) && isinf(real));
    assert_true(decode_x87(0x7fff, 0xc000000000000000, &real) && isnan(real));
    assert_false(decode_x87(0x3ffb, 0xcccccccccccccccd, &real)); // 0.1L
    assert_false(decode_x87(0x43ff, 0x8000000000000000, &real)); // 2^1024
    assert_false(decode_x87(0x0001, 0x8000000000000000, &real)); // 2^-16382
    assert_false(decode_x87(0x3fff, 0x4000000000000000, &real)); // not normalized
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(structs_are_laid_out_as_the_compiler_does),
        UNIT(long_double_is_the_targets),
        UNIT(what_an_encoding_leaves_open_is_a_fault),
        UNIT(x87_values_are_exact_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
