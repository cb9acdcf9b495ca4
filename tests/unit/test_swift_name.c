#include "files/placeholders.h"
#include "objc/swift_name.h"
#include "support/unit.h"

static void plain_and_nested_names_are_made_readable(void)
{
    const char *const cases[][2] = {
        {"_TtC5MyApp4View", "MyApp.View"},
        {"_TtCs12_SwiftObject", "Swift._SwiftObject"},
        {"_TtP5MyApp8Drawable_", "MyApp.Drawable"},
        {"_TtCV5MyApp5Outer5Inner", "MyApp.Outer.Inner"},
        {"_TtC5MyAppP33_0123456789ABCDEF0123456789ABCDEF6Hidden", "MyApp.Hidden"},
    };
    for (size_t i = 0; i < OL_COUNT(cases); i++)
        assert_string_equal(ol_swift_readable_name(arena, cases[i][0]), cases[i][1]);
}

static void any_other_name_is_left_alone(void)
{
    const char *const names[] = {
        "",
        "NSObject",
        "_TtGC5MyApp3BoxSi_",
        "_TtC",
        "_TtCs",
        "_TtC5MyApp",
        "_TtC5MyApp9View",
        "_TtC5MyApp4ViewX",
        "_TtP1A1B",
        "_TtC01A",
        "_TtC1AP",
        "_TtCCCCCCCC1A1B",
        "_TtC99999999999999999999999A1B",
    };
    for (size_t i = 0; i < OL_COUNT(names); i++)
        assert_ptr_equal(ol_swift_readable_name(arena, names[i]), names[i]);
}

static void a_superclass_is_named_from_its_metadata_symbol(void)
{
    assert_string_equal(ol_class_name_of_symbol(arena, "_$s5MyApp4ViewCN"), "_TtC5MyApp4View");
    // Word substitutions, and lengths that overrun, have no such simple form.
    assert_string_equal(ol_class_name_of_symbol(arena, "_$s5MyApp0B4ViewCN"), "$s5MyApp0B4ViewCN");
    assert_string_equal(ol_class_name_of_symbol(arena, "_$s5MyApp99VCN"), "$s5MyApp99VCN");
    assert_null(ol_class_name_of_symbol(arena, "_$s5MyApp4ViewVN"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(plain_and_nested_names_are_made_readable),
        UNIT(any_other_name_is_left_alone),
        UNIT(a_superclass_is_named_from_its_metadata_symbol),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
