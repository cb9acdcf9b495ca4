// A type encoding, laid out and declared; and the other small languages that names are in.
#include "dyld/macho.h"
#include "files/plist.h"
#include "objc/method_name.h"
#include "objc/swift_name.h"
#include "support/harness.h"
#include "types/declaration.h"
#include "types/shape.h"

// `object` reads each part at its offset, trusting it to be inside the whole.
static void require_parts_inside(const ol_shape *shape)
{
    const ol_type *type = shape->type;
    REQUIRE(shape->alignment && shape->size % shape->alignment == 0);
    if (type->kind == OL_TYPE_ARRAY || type->kind == OL_TYPE_COMPLEX) {
        REQUIRE((uint64_t)shape->parts->size * type->count == shape->size);
        require_parts_inside(shape->parts);
    }
    uint64_t end = 0;
    for (size_t i = 0; type->kind == OL_TYPE_STRUCT && i < type->members.count; i++) {
        const ol_shape *part = &shape->parts[i];
        require_parts_inside(part);
        REQUIRE(part->offset >= end && part->offset % part->alignment == 0);
        end = (uint64_t)part->offset + part->size;
    }
    REQUIRE(end <= shape->size);
}

static void decode(ol_arena *arena, const uint8_t *data, size_t size)
{
    const char *text = ol_copy_text(arena, (const char *)data, size);
    const ol_type *type = ol_parse_type(arena, text);
    if (type) {
        REQUIRE(strstr(ol_declare_type(arena, type, "the_name"), "the_name"));
        ol_shape shape = ol_shape_of(arena, type, size % 2 ? OL_CPU_ARM64 : OL_CPU_X86_64);
        if (!shape.fault)
            require_parts_inside(&shape);
    }
    ol_declare_method(arena, &"a:b:c:"[size % 4 * 2], text);

    REQUIRE(strlen(ol_swift_readable_name(arena, text)) <= strlen(text) + strlen("Swift"));
    ol_method_parts parts;
    if (ol_parse_method_name(arena, text, &parts))
        REQUIRE(strlen(ol_format_method_name(arena, parts)) <= strlen(text));
    ol_plist_string(arena, (ol_span){data, size}, "Key");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_within_budget(decode, data, size);
    return 0;
}
