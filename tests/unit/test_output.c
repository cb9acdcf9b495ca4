#include "output/grid.h"
#include "output/json.h"
#include "support/unit.h"

static ol_buffer *new_buffer(void)
{
    ol_buffer *buffer = OL_NEW(arena, ol_buffer);
    buffer->arena = arena;
    ol_append(buffer, "", 0);
    return buffer;
}

static ol_text new_text(size_t width)
{
    return (ol_text){.buffer = new_buffer(), .width = width};
}

static void untrusted_text_is_escaped(void)
{
    // The input, then what a terminal gets, then what a JSON reader gets.
    const char *const cases[][3] = {
        {"a\033[2J\n", "a\\x1b[2J\\x0a", "\"a\\u001b[2J\\u000a\""},
        {"\"\\\x7f", "\"\\\\x7f", "\"\\\"\\\\\\u007f\""},
        {"\xc3\xa9\xf0\x9f\xa4\xaf", "\xc3\xa9\xf0\x9f\xa4\xaf", "\"\xc3\xa9\xf0\x9f\xa4\xaf\""},
        {"\xc2\x9b", "\\xc2\\x9b", "\"\\u009b\""},                        // a one-character CSI
        {"\xe2\x80\xa8", "\\xe2\\x80\\xa8", "\"\\u2028\""},               // a line separator
        {"\xc0\xaf", "\\xc0\\xaf", "\"\\ufffd\\ufffd\""},                 // overlong
        {"\xed\xa0\x80", "\\xed\\xa0\\x80", "\"\\ufffd\\ufffd\\ufffd\""}, // a surrogate
        {"\xe2\x82", "\\xe2\\x82", "\"\\ufffd\\ufffd\""},                 // cut short
    };
    for (size_t i = 0; i < OL_COUNT(cases); i++) {
        ol_text out = new_text(SIZE_MAX);
        ol_put(&out, OL_RED, cases[i][0]);
        assert_string_equal(out.buffer->text, cases[i][1]);
        assert_int_equal(out.column, ol_text_width(cases[i][0]));
        ol_json json = {.buffer = new_buffer()};
        ol_json_string(&json, NULL, cases[i][0]);
        assert_string_equal(json.buffer->text, cases[i][2]);
    }
}

static const char *without_spaces(const ol_buffer *buffer)
{
    char *packed = ol_alloc(arena, buffer->size + 1, 1), *end = packed;
    for (const char *byte = buffer->text; *byte; byte++)
        if (*byte != ' ' && *byte != '\n')
            *end++ = *byte;
    return packed;
}

static void json_has_commas_only_between_members(void)
{
    ol_json json = {.buffer = new_buffer()};
    ol_json_begin_object(&json, NULL);
    ol_json_strings(&json, "none", (ol_strings){0});
    ol_json_begin_array(&json, "rows");
    for (ol_addr address = 0; address < 2; address++) {
        ol_json_begin_object(&json, NULL);
        ol_json_address(&json, "at", -address);
        ol_json_strings(&json, "names", (ol_strings){(const char *[]){"", NULL}, 2, 2});
        ol_json_end_object(&json);
    }
    ol_json_end_array(&json);
    ol_json_count(&json, "most", UINT64_MAX);
    ol_json_end_object(&json);
    assert_string_equal(without_spaces(json.buffer),
                        "{\"none\":[],\"rows\":[{\"at\":null,\"names\":[\"\",null]},"
                        "{\"at\":\"0xffffffffffffffff\",\"names\":[\"\",null]}],"
                        "\"most\":18446744073709551615}");
}

static void wrapping_keeps_a_method_name_whole(void)
{
    ol_text out = new_text(16);
    ol_paragraph(&out, OL_PLAIN, 2, "before %s after it", "+[Foo load]");
    assert_string_equal(out.buffer->text, "  before\n  +[Foo load]\n  after it\n");
}

static void columns_line_up(void)
{
    ol_grid grid = {.indent = 1};
    OL_ROW(arena, grid, {"a", OL_PLAIN}, {NULL, OL_PLAIN}, {"b", OL_PLAIN});
    OL_HEADING(arena, grid, "a long heading", OL_BOLD);
    OL_ROW(arena, grid, {"\xc3\xa9t\xc3\xa9", OL_PLAIN}, {"", OL_PLAIN}, {"c", OL_PLAIN});
    ol_text out = new_text(SIZE_MAX);
    ol_print_grid(&out, &grid);
    assert_string_equal(out.buffer->text, " a    b\n a long heading\n \xc3\xa9t\xc3\xa9  c\n");
}

static const char *random_cell(ol_buffer *all)
{
    ol_strings words = {0};
    for (size_t count = random_below(4) ? random_below(2) : random_below(8); count; count--)
        OL_PUSH(arena, words,
                repeated((char[]){(char)('a' + random_below(26)), 0}, 1 + random_below(30)));
    ol_append_string(all, ol_join(arena, words, ""));
    return ol_join(arena, words, " ");
}

static void a_grid_stays_within_the_width_and_loses_nothing(void)
{
    for (unsigned round = 0; round < 500; round++) {
        ol_grid grid = {.indent = 2};
        ol_buffer *all = new_buffer();
        for (size_t columns = 1 + random_below(OL_GRID_COLUMNS); grid.rows.count < 5;) {
            ol_row row = {0};
            for (size_t column = 0; column < columns; column++)
                row.cells[column].text = random_cell(all);
            OL_PUSH(arena, grid.rows, row);
        }
        ol_text out = new_text(40 + random_below(100));
        ol_print_grid(&out, &grid);
        assert_string_equal(without_spaces(out.buffer), all->text);
        for (const char *line = out.buffer->text; *line; line += strcspn(line, "\n") + 1)
            assert_in_range(strcspn(line, "\n"), 0, out.width);
    }
}

static void counts_read_as_prose(void)
{
    assert_string_equal(ol_counted(arena, 1, "class", "classes"), "1 class");
    assert_string_equal(ol_counted(arena, 1002003, "class", "classes"), "1,002,003 classes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(untrusted_text_is_escaped),
        UNIT(json_has_commas_only_between_members),
        UNIT(wrapping_keeps_a_method_name_whole),
        UNIT(columns_line_up),
        UNIT(a_grid_stays_within_the_width_and_loses_nothing),
        UNIT(counts_read_as_prose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
