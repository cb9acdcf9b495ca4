#include "commands/object_values.h"
#include "subject.h"
#include "types/declaration.h"

#include <errno.h>

typedef struct {
    ol_identity identity;
    uint32_t instance_size;
    ol_ivar_values ivars;
} object;

static uint64_t parse_address(ol_arena *arena, const char *text)
{
    bool is_hex = ol_starts_with(text, "0x") || ol_starts_with(text, "0X");
    const char *digits = is_hex ? text + 2 : text;
    if (!*digits || digits[strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789")])
        ol_fail(arena,
                "'%s' is not an address in hex or decimal. objcload evaluates nothing, but LLDB "
                "does between backticks: objcload object `self`",
                text);
    errno = 0;
    uint64_t address = strtoull(digits, NULL, is_hex ? 16 : 10);
    if (errno)
        ol_fail(arena, "%s does not fit in 64 bits", text);
    return address;
}

// NULL if it is an instance or a tagged pointer that can be shown.
static const char *refusal(ol_arena *arena, const ol_identity *it)
{
    switch (it->kind) {
    case OL_IS_NIL:
        return "is nil";
    case OL_IS_MISALIGNED:
        return "is not an object: it is not aligned to 8 bytes";
    case OL_IS_UNREADABLE:
        return "cannot be read: it is not mapped, or is missing from the core file";
    case OL_IS_UNREGISTERED_TAG:
        return ol_format(arena,
                         "is not an object: it has the mark of a tagged pointer, but no class is "
                         "registered for tag %u",
                         it->tagged.tag);
    case OL_IS_NO_OBJECT:
        return ol_format(arena,
                         "is not an object, or has been freed: its first word, " OL_ADDR
                         ", does not lead to a class",
                         it->isa.bits);
    case OL_IS_CLASS:
        return ol_format(arena,
                         "is the class %s, not an instance; see 'objcload class " OL_ADDR "'",
                         ol_class_label(arena, it->cls), it->address);
    case OL_IS_METACLASS:
        return "is a metaclass, not an instance; 'objcload class NAME' shows it with its class";
    default:
        return it->cls->ro ? NULL
                           : ol_format(arena, "has a damaged class, " OL_ADDR, it->cls->address);
    }
}

static void *answer(ol_request *request)
{
    ol_addr address = parse_address(request->arena, ol_operand(request, 0));
    ol_model *model = ol_request_model(request);
    if (ol_is_prediction(request))
        ol_fail(request->arena, "there are no objects to show until a process has loaded libobjc");
    object *result = OL_NEW(request->arena, object);
    result->identity = *ol_identify(model, (ol_addresses){&address, 1, 1});
    const char *refused = refusal(request->arena, &result->identity);
    if (refused)
        ol_fail(request->arena, OL_ADDR " %s", address, refused);
    if (result->identity.kind == OL_IS_INSTANCE) {
        result->instance_size = ol_instance_size(model, result->identity.cls);
        result->ivars = ol_read_ivar_values(model, &result->identity);
    }
    return result;
}

static bool has_whole_count(ol_isa isa)
{
    return isa.known_flags && !(isa.flags & 1U << OL_ISA_HAS_SIDETABLE_RC);
}

static const char *describe_isa(ol_arena *arena, ol_isa isa)
{
    if (!isa.is_nonpointer)
        return "a plain pointer, with no flags or retain count";
    if (!isa.known_flags)
        return "non-pointer; where this libobjc keeps its flags and retain count is unknown";
    ol_strings parts = {0};
    OL_PUSH(arena, parts,
            ol_format(arena, "non-pointer, retain count %" PRIu32 "%s", isa.inline_retain_count,
                      has_whole_count(isa) ? "" : " plus what the side table holds"));
    for (unsigned flag = 0; flag < OL_ISA_FLAG_COUNT; flag++)
        if (isa.flags & 1U << flag)
            OL_PUSH(arena, parts, ol_isa_flag_names[flag]);
    return ol_join(arena, parts, ", ");
}

static void print_ivars(ol_arena *arena, ol_ivar_values ivars, ol_text *out)
{
    ol_grid grid = {.indent = 2};
    const ol_class *heading = NULL;
    OL_EACH (row, ivars) {
        if (row.declared_in != heading)
            OL_HEADING(arena, grid, ol_class_label(arena, heading = row.declared_in), OL_BOLD);
        const ol_type *type = row.value->type;
        OL_ROW(arena, grid, {ol_format(arena, "  +%" PRIu32, row.ivar.offset), OL_DIM},
               {type ? ol_declare_type(arena, type, row.ivar.name) : row.ivar.name, OL_PLAIN},
               {ol_datum_text(arena, row.value),
                row.value->kind == OL_VALUE_RAW ? OL_YELLOW : OL_CYAN});
    }
    ol_end_line(out);
    ol_print_grid(out, &grid);
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    const object *shown = answer;
    const ol_identity *it = &shown->identity;
    ol_arena *arena = request->arena;
    const char *name = ol_class_label(arena, it->cls);
    if (it->kind == OL_IS_TAGGED) {
        ol_paragraph(out, OL_BOLD, 0, "%s " OL_ADDR ", a tagged pointer", name, it->address);
        ol_paragraph(out, OL_PLAIN, 0, "%s tag %u, %u-bit payload " OL_ADDR,
                     it->tagged.is_extended ? "extended" : "basic", it->tagged.tag,
                     it->tagged.payload_bits, it->tagged.payload);
        return;
    }
    ol_paragraph(out, OL_BOLD, 0, "%s " OL_ADDR ", %s", name, it->address,
                 ol_counted(arena, shown->instance_size, "byte", "bytes"));
    ol_paragraph(out, OL_PLAIN, 0, "isa 0x%016" PRIx64 ": %s", it->isa.bits,
                 describe_isa(arena, it->isa));
    if (shown->ivars.count)
        print_ivars(arena, shown->ivars, out);
}

static void print_json_isa(ol_isa isa, ol_json *json)
{
    ol_json_begin_object(json, "isa");
    ol_json_address(json, "bits", isa.bits);
    ol_json_bool(json, "nonpointer", isa.is_nonpointer);
    for (unsigned flag = 0; flag < OL_ISA_FLAG_COUNT; flag++)
        if (isa.known_flags & 1U << flag)
            ol_json_bool(json, ol_isa_flag_names[flag], isa.flags & 1U << flag);
        else
            ol_json_null(json, ol_isa_flag_names[flag]);
    ol_json_count_if(json, "inline_retain_count", isa.known_flags, isa.inline_retain_count);
    ol_json_count_if(json, "retain_count", has_whole_count(isa), isa.inline_retain_count);
    ol_json_end_object(json);
}

static void print_json_tagged(ol_arena *arena, ol_tagged_pointer tagged, ol_json *json)
{
    ol_json_begin_object(json, "tagged");
    ol_json_count(json, "tag", tagged.tag);
    ol_json_bool(json, "extended", tagged.is_extended);
    ol_json_string(json, "payload", ol_format(arena, OL_ADDR, tagged.payload));
    ol_json_count(json, "payload_bits", tagged.payload_bits);
    ol_json_end_object(json);
}

static void print_json_ivar(ol_arena *arena, ol_ivar_value row, ol_json *json)
{
    const ol_type *type = row.value->type;
    ol_json_begin_object(json, NULL);
    ol_json_string(json, "name", row.ivar.name);
    ol_json_string(json, "declared_in", row.declared_in->name);
    ol_json_string(json, "type", type ? ol_declare_type(arena, type, "") : NULL);
    ol_json_string(json, "encoding", row.ivar.encoding);
    ol_json_count(json, "offset", row.ivar.offset);
    ol_json_count(json, "size", row.ivar.size);
    ol_json_datum_members(arena, row.value, json);
    if (row.is_cut)
        ol_json_bool(json, "truncated", true);
    ol_json_end_object(json);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const object *shown = answer;
    const ol_identity *it = &shown->identity;
    ol_json_address(json, "address", it->address);
    ol_json_string(json, "class", it->cls->name);
    if (it->cls->name != it->cls->mangled_name)
        ol_json_string(json, "mangled_name", it->cls->mangled_name);
    ol_json_address(json, "class_address", it->cls->address);
    if (it->kind == OL_IS_TAGGED) {
        print_json_tagged(request->arena, it->tagged, json);
    } else {
        ol_json_count(json, "instance_size", shown->instance_size);
        print_json_isa(it->isa, json);
    }
    ol_json_begin_array(json, "ivars");
    OL_EACH (row, shown->ivars)
        print_json_ivar(request->arena, row, json);
    ol_json_end_array(json);
}

const ol_command ol_object_command = {
    .name = "object",
    .summary = "Show an object's class, its isa decoded, and the values of its ivars.",
    .syntax = "objcload object [OPTIONS] ADDRESS",
    .details =
        (const char *const[]){
            "ADDRESS is a number, in hex with 0x or in decimal, and may be a tagged pointer. "
            "objcload evaluates no expression; LLDB does that first for one between backticks.",
            "Where a type encoding does not settle a value, as for bit-fields, unions, packed "
            "structs, vectors and Swift's own types, its bytes are shown in angle brackets. Long "
            "arrays are cut short; --json has more of them.",
            NULL},
    .examples = (const char *const[]){"objcload object 0x600000c04030", "objcload object `self`",
                                      "objcload object --json `$arg1`", NULL},
    .least_operands = 1,
    .most_operands = 1,
    .needs_debugger = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
