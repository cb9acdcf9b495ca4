#include "support/unit.h"
#include "types/declaration.h"

static void assert_declares(const char *declaration, const char *expected)
{
    assert_string_equal(declaration ? declaration : "NULL", expected);
}

// Each encoding is what clang writes for the declaration beside it.
static void ivars_are_declared_as_in_c(void)
{
    const char *const cases[][2] = {
        {"@\"NSString\"", "NSString *x"},
        {"@\"<A><B>\"", "id<A, B> x"},
        {"@\"NSString<A>\"", "NSString<A> *x"},
        {"^@", "id *x"},
        {"[3[2i]]", "int x[3][2]"},
        {"[3^i]", "int *x[3]"},
        {"^[3i]", "int (*x)[3]"},
        {"[2^?]", "void (*x[2])()"},
        {"r*", "const char *x"},
        {"r^v", "const void *x"},
        {"^*", "char **x"},
        {"Ai", "_Atomic int x"},
        {"jf", "_Complex float x"},
        {"b3", "unsigned x : 3"},
        {"@?", "void (^x)()"},
        {"^{Opaque=}", "struct Opaque *x"},
        {"{Node=\"next\"^{Node}}", "struct Node x"},
        {"(?=\"a\"i\"b\"f)", "union { int a; float b; } x"},
        {"{?=\"a\"@\"b\"i}", "struct { id a; int b; } x"},
        {"{?=\"a\"@\"NSString\"\"b\"@\"NSString\"}", "struct { NSString *a; NSString *b; } x"},
        {"{?=\"a\"[2@\"NSString\"]\"b\"^@\"c\"i}", "struct { NSString *a[2]; id *b; int c; } x"},
        {"{?=\"vector\"\"b\"i}", "struct { <unknown> vector; int b; } x"},
        {"{?=\"to_vector\"^}", "struct { <unknown> *to_vector; } x"},
        {"{Call<void (int)>=\"a\"i}", "struct Call<void (int)> x"},
        {"(Call<void (int)>=\"a\"i)", "union Call<void (int)> x"},
    };
    for (size_t i = 0; i < OL_COUNT(cases); i++)
        assert_declares(ol_declare(arena, cases[i][0], "x"), cases[i][1]);
    assert_declares(ol_declare(arena, "[3^i]", ""), "int *[3]");
    assert_declares(ol_declare(arena, "Q", ""), "unsigned long long");
}

static void methods_are_declared_as_in_objective_c(void)
{
    const char *const cases[][3] = {
        {"usageOverHours:", "i20@0:8i16", "(int)usageOverHours:(int)"},
        {"release", "Vv16@0:8", "(oneway void)release"},
        {"at::", "{P=dd}32@0:8o^@16:24", "(struct P)at:(out id *) :(SEL)"},
        {"run:", "v24@0:8@?<i@?@\"NSString\"c>16", "(void)run:(int (^)(NSString *, char))"},
        {"run:", "v@:@?<v@?>", "(void)run:(void (^)(void))"},
        {"tooFew:", "v16@0:8", "NULL"},
        {"tooMany", "v20@0:8i16", "NULL"},
        {"broken", "v16@0:8{", "NULL"},
        {"none", NULL, "NULL"},
        {NULL, "v@:", "NULL"},
    };
    for (size_t i = 0; i < OL_COUNT(cases); i++)
        assert_declares(ol_declare_method(arena, cases[i][0], cases[i][1]), cases[i][2]);
}

static void malformed_encodings_are_refused(void)
{
    const char *const encodings[] = {
        NULL,
        "",
        "ii",
        "i4",
        "x",
        "r",
        "^",
        "[",
        "[i]",
        "[2i",
        "[2ii]",
        "{",
        "{S=i",
        "{S=i)",
        "{S=\"a",
        "{S<",
        "{S=1}",
        "@\"A",
        "@?<",
        "@?<}>",
        "b",
        "}",
        "[4294967296i]",
        "b99999999999999999999999",
    };
    for (size_t i = 0; i < OL_COUNT(encodings); i++)
        assert_declares(ol_declare(arena, encodings[i], "x"), "NULL");
}

static const char *nested(const char *opener, const char *closer, size_t depth)
{
    return ol_format(arena, "%si%s", repeated(opener, depth - 1), repeated(closer, depth - 1));
}

static void depth_and_length_are_limited(void)
{
    const char *const brackets[][2] = {{"^", ""}, {"[1", "]"}, {"{?=", "}"}, {"@?<", ">"}};
    for (size_t i = 0; i < OL_COUNT(brackets); i++) {
        const char *opener = brackets[i][0], *closer = brackets[i][1];
        assert_non_null(ol_declare(arena, nested(opener, closer, OL_TYPE_DEPTH_LIMIT), ""));
        assert_null(ol_declare(arena, nested(opener, closer, OL_TYPE_DEPTH_LIMIT + 1), ""));
    }
    assert_null(ol_parse_type(arena, ol_format(arena, "{S=%s}", repeated("i", OL_ENCODING_LIMIT))));
}

typedef struct {
    const char *encoding, *declaration;
} sample;

// Builds both forms from the inside out, where the parser works from the outside in.
static sample random_sample(const char *declarator, bool is_pointer, unsigned depth)
{
    uint32_t choice = random_below(depth ? 5 : 2), count = random_below(1000);
    if (choice < 2)
        return (sample){choice ? "@\"Foo\"" : "S",
                        ol_format(arena, choice ? "Foo *%s" : "unsigned short %s", declarator)};
    if (choice == 2) {
        sample target = random_sample(ol_format(arena, "*%s", declarator), true, depth - 1);
        return (sample){ol_format(arena, "^%s", target.encoding), target.declaration};
    }
    if (choice == 3) {
        const char *array = ol_format(arena, is_pointer ? "(%s)[%u]" : "%s[%u]", declarator, count);
        sample element = random_sample(array, false, depth - 1);
        return (sample){ol_format(arena, "[%u%s]", count, element.encoding), element.declaration};
    }
    sample a = random_sample("a", false, depth - 1), b = random_sample("b", false, depth - 1);
    return (sample){
        ol_format(arena, "{?=\"a\"%s\"b\"%s}", a.encoding, b.encoding),
        ol_format(arena, "struct { %s; %s; } %s", a.declaration, b.declaration, declarator)};
}

static void random_types_round_trip_and_their_prefixes_do_not_parse(void)
{
    for (unsigned round = 0; round < 2000; round++) {
        sample type = random_sample("x", false, 6);
        assert_declares(ol_declare(arena, type.encoding, "x"), type.declaration);
        size_t cut = random_below((uint32_t)strlen(type.encoding));
        if (cut && type.encoding[cut - 1] != '@')
            assert_null(ol_parse_type(arena, ol_copy_text(arena, type.encoding, cut)));
    }
}

static void random_text_gives_a_declaration_of_bounded_length_or_none(void)
{
    static const char alphabet[] = "{}{}()[]<>\"\"=@@?^^bjrAicD*:# 019";
    for (unsigned round = 0; round < 50000; round++) {
        size_t length = random_below(12);
        char *text = ol_alloc(arena, length + 1, 1);
        for (size_t i = 0; i < length; i++)
            text[i] = alphabet[random_below(sizeof alphabet - 1)];
        const char *declaration = ol_declare(arena, text, "");
        assert_true(!declaration || strlen(declaration) <= 24 * length);
        ol_declare_method(arena, "a:", text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(ivars_are_declared_as_in_c),
        UNIT(methods_are_declared_as_in_objective_c),
        UNIT(malformed_encodings_are_refused),
        UNIT(depth_and_length_are_limited),
        UNIT(random_types_round_trip_and_their_prefixes_do_not_parse),
        UNIT(random_text_gives_a_declaration_of_bounded_length_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
