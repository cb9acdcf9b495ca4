#include "analysis/locks.h"
#include "commands/runtime_tables.h"
#include "objc/assumptions.h"
#include "objc/options.h"
#include "rows.h"

typedef struct {
    const ol_runtime *runtime;
    const char *uuid;
    ol_options_source options_source;
    ol_strings options;
    ol_lock locks[2];
    ol_table_size tables[OL_SHOWN_TABLES];
    ol_assumptions assumptions;
    const ol_table_view *table; // NULL unless one was named
} runtime_report;

static const char *const SOURCE_NAMES[] = {"unknown", "runtime", "environment"};

static const char *uuid_text(ol_arena *arena, const uint8_t *uuid)
{
    const char *text = "";
    for (size_t i = 0; i < 16; i++)
        text =
            ol_format(arena, "%s%s%02X", text, i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
    return text;
}

static void *answer(ol_request *request)
{
    ol_model *model = ol_request_model(request);
    runtime_report *report = OL_NEW(request->arena, runtime_report);
    report->runtime = ol_runtime_of(model);
    if (!report->runtime->image)
        ol_fail(request->arena, "there is no runtime to show until a process has loaded libobjc");
    if (request->operands.count)
        report->table = ol_view_table(request, ol_operand(request, 0), ol_operand(request, 1));
    ol_focus_on_app(model); // for the phase
    report->uuid = uuid_text(request->arena, report->runtime->image->macho.uuid);
    report->options_source = ol_read_options(model, &report->options);
    report->locks[0] = ol_runtime_lock(model);
    report->locks[1] = ol_load_method_lock(model);
    ol_read_table_sizes(model, report->tables);
    if (!report->table)
        report->assumptions = ol_test_assumptions(model);
    return report;
}

static const char *lock_text(ol_arena *arena, ol_lock lock)
{
    if (!lock.known)
        return "unknown: libobjc's local symbols are missing";
    if (lock.holder)
        return ol_format(arena, "held by thread %u", lock.holder->identity.number);
    return lock.held ? ol_format(arena,
                                 "held by the thread with Mach port 0x%x; no one stack shows which",
                                 lock.owner_port)
                     : "free";
}

static const char *options_text(ol_arena *arena, const runtime_report *report)
{
    if (report->options_source == OL_OPTIONS_UNKNOWN)
        return "unknown: neither libobjc's variables nor the environment can be read";
    return ol_format(
        arena, "%s%s", report->options.count ? ol_join(arena, report->options, " ") : "none",
        report->options_source == OL_OPTIONS_FROM_ENVIRONMENT ? " (from the environment)" : "");
}

static void print_text(ol_request *request, const void *answer, ol_text *out)
{
    static const ol_style styles[] = {[OL_ASSUMPTION_HOLDS] = OL_GREEN,
                                      [OL_ASSUMPTION_FAILS] = OL_RED,
                                      [OL_ASSUMPTION_UNTESTED] = OL_YELLOW};
    ol_arena *arena = request->arena;
    const runtime_report *report = answer;
    if (report->table) {
        ol_print_table_text(request, report->table, out);
        return;
    }
    ol_strings tables = {0};
    for (size_t i = 0; i < OL_SHOWN_TABLES; i++)
        OL_PUSH(arena, tables,
                ol_format(arena, "%s %s", report->tables[i].name,
                          report->tables[i].known ? ol_number_text(arena, report->tables[i].count)
                                                  : "unknown"));
    ol_grid grid = {.indent = 2}, checks = {.indent = 2};
    OL_ROW(arena, grid, {"libobjc", OL_DIM}, {report->runtime->image->path, OL_PLAIN});
    OL_ROW(arena, grid, {"UUID", OL_DIM}, {report->uuid, OL_PLAIN});
    OL_ROW(arena, grid, {"layout", OL_DIM},
           {ol_format(arena, "objc4-%s, address mask " OL_ADDR,
                      report->runtime->generation->releases, report->runtime->address_mask),
            OL_PLAIN});
    OL_ROW(arena, grid, {"options", OL_DIM}, {options_text(arena, report), OL_PLAIN});
    for (size_t i = 0; i < OL_COUNT(report->locks); i++)
        OL_ROW(arena, grid, {report->locks[i].name, OL_DIM},
               {lock_text(arena, report->locks[i]), report->locks[i].held ? OL_YELLOW : OL_PLAIN});
    OL_ROW(arena, grid, {"tables", OL_DIM}, {ol_join(arena, tables, ", "), OL_PLAIN});
    OL_ROW(arena, grid, {"objcload", OL_DIM}, {OL_VERSION, OL_PLAIN});
    OL_EACH (each, report->assumptions)
        OL_ROW(arena, checks, {each.name, OL_PLAIN},
               {ol_assumption_state_names[each.state], styles[each.state]}, {each.detail, OL_DIM});
    ol_print_headline(request, out);
    ol_print_grid(out, &grid);
    ol_end_line(out);
    ol_paragraph(out, OL_BOLD, 0, "layout assumptions, tried on this process");
    ol_print_grid(out, &checks);
}

static void print_lock(ol_lock lock, ol_json *json)
{
    ol_json_begin_object(json, lock.name);
    ol_json_string(json, "state", !lock.known ? "unknown" : lock.held ? "held" : "free");
    ol_json_count_if(json, "thread", lock.holder, lock.holder ? lock.holder->identity.number : 0);
    ol_json_address(json, "owner_port", lock.owner_port);
    ol_json_end_object(json);
}

static void print_layout(const runtime_report *report, ol_json *json)
{
    ol_json_begin_object(json, "layout");
    ol_json_string(json, "generation", report->runtime->generation->releases);
    ol_json_address(json, "address_mask", report->runtime->address_mask);
    ol_json_begin_array(json, "assumptions");
    OL_EACH (each, report->assumptions) {
        ol_json_begin_object(json, NULL);
        ol_json_string(json, "name", each.name);
        ol_json_string(json, "state", ol_assumption_state_names[each.state]);
        ol_json_string(json, "detail", each.detail);
        ol_json_end_object(json);
    }
    ol_json_end_array(json);
    ol_json_end_object(json);
}

static void print_json(ol_request *request, const void *answer, ol_json *json)
{
    const runtime_report *report = answer;
    const ol_image *libobjc = report->runtime->image;
    ol_json_string(json, "version", report->runtime->version);
    ol_json_string(json, "architecture",
                   ol_architecture_name(libobjc->macho.cpu_type, libobjc->macho.cpu_subtype));
    ol_json_string(json, "path", libobjc->path);
    ol_json_string(json, "uuid", report->uuid);
    ol_json_string(json, "phase", ol_phase_names[ol_phase_of(request)]);
    if (report->options_source == OL_OPTIONS_UNKNOWN)
        ol_json_null(json, "options");
    else
        ol_json_strings(json, "options", report->options);
    ol_json_string(json, "options_source", SOURCE_NAMES[report->options_source]);
    ol_json_begin_object(json, "locks");
    for (size_t i = 0; i < OL_COUNT(report->locks); i++)
        print_lock(report->locks[i], json);
    ol_json_end_object(json);
    ol_json_begin_object(json, "table_sizes");
    for (size_t i = 0; i < OL_SHOWN_TABLES; i++)
        ol_json_count_if(json, report->tables[i].name, report->tables[i].known,
                         report->tables[i].count);
    ol_json_end_object(json);
    if (report->table)
        ol_print_table_json(report->table, json);
    else
        print_layout(report, json);
    ol_json_string(json, "objcload", OL_VERSION);
}

const ol_command ol_runtime_command = {
    .name = "runtime",
    .summary = "Show the runtime's version, options and locks, or one of its tables.",
    .syntax = "objcload runtime [OPTIONS] [selectors|protocols|named|remapped [GLOB]]",
    .details =
        (const char *const[]){
            "With no table, it also tries objcload's assumptions about the runtime's private "
            "layout on this process. Put that output in a bug report.",
            NULL},
    .examples =
        (const char *const[]){"objcload runtime", "objcload runtime selectors 'viewDid*'", NULL},
    .most_operands = 2,
    .has_image_filter = true,
    .needs_debugger = true,
    .answer = answer,
    .print_text = print_text,
    .print_json = print_json,
};
