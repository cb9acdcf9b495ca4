// +load methods that abort the launch, come too late or never run.
#include "analysis/class_state.h"
#include "analysis/schedule.h"
#include "checks/findings.h"

static const char *party(ol_arena *arena, const char *name, const char *image)
{
    return ol_format(arena, "%s (%s)", name, image);
}

void ol_add_used_before_load(ol_findings *findings, const char *cls, const char *image,
                             const char *during, const char *during_image)
{
    ol_arena *arena = findings->model->arena;
    ol_add_finding(
        findings,
        (ol_finding){
            OL_USED_BEFORE_LOAD, cls,
            ol_format(
                arena,
                "%s was sent a message, and so +initialize, before its own +load ran%s%s. Whatever "
                "+[%s load] sets up was missing then, and it may undo what the message did.",
                party(arena, cls, image), during ? ", during " : "",
                during ? party(arena, during, during_image) : "", cls),
            ol_format(arena,
                      "Move the set-up from +[%s load] to +initialize, or send the message later: "
                      "from a constructor or from main.%s",
                      cls,
                      during ? "" : " 'objcload break used-before-load' stops at the message."),
            OL_NAMES(image, during_image)});
}

void ol_add_load_deferred(ol_findings *findings, const char *load, const char *image,
                          const char *opener, const char *opener_image)
{
    ol_arena *arena = findings->model->arena;
    ol_add_finding(
        findings,
        (ol_finding){
            OL_LOAD_DEFERRED, load,
            ol_format(arena,
                      "%s was opened inside %s. The runtime does not nest +load calls, so the "
                      "image's constructors run, and dlopen returns, before %s has run.",
                      image,
                      opener ? party(arena, opener, opener_image)
                             : ol_format(arena, "a +load of %s", opener_image),
                      load),
            ol_format(arena, "Link %s, or open it from a constructor or from main.", image),
            OL_NAMES(image, opener_image)});
}

// From files, a class in a library that is not on disk has only its name to show that it is
// Swift's.
static bool is_stable_swift(const ol_model *model, const ol_class *cls)
{
    return cls && (cls->is_stable_swift ||
                   (ol_absent_library_of(model, cls) && cls->name != cls->mangled_name));
}

static void check_load(ol_findings *findings, const ol_schedule *schedule, const ol_load *load)
{
    ol_model *model = findings->model;
    ol_arena *arena = model->arena;
    const char *image = load->image->name;
    if (load->state == OL_LOAD_SKIPPED && model->target->kind != OL_TARGET_FILES)
        ol_add_finding(
            findings,
            (ol_finding){
                OL_LOAD_NEVER_RUNS, load->name,
                ol_format(arena, "%s never runs: %s. The runtime drops it without a word.",
                          party(arena, load->name, image), load->reason),
                "If its work is needed without that class, move it to another class; otherwise "
                "embed the missing library, or link it strongly to fail at launch.",
                OL_NAMES(image)});
    if (load->state == OL_LOAD_SKIPPED)
        return;
    if (load->category && is_stable_swift(model, load->cls))
        ol_add_finding(
            findings,
            (ol_finding){OL_SWIFT_CLASS_LOAD, load->name,
                         ol_format(arena,
                                   "%s is in a category on the Swift class %s. The runtime forbids "
                                   "that, and aborts the launch when it reaches %s.",
                                   party(arena, load->name, image),
                                   ol_class_label(arena, load->cls), image),
                         "Move the +load to an Objective-C class, or make it a constructor.",
                         OL_NAMES(image, load->cls->image ? load->cls->image->name : NULL)});
    if (load->is_deferred)
        ol_add_load_deferred(findings, load->name, image, NULL, schedule->drain->image->name);
    ol_class_state state = !load->category && ol_load_is_to_come(load)
                               ? ol_state_of_class(model, load->cls)
                               : OL_CLASS_UNREALIZED;
    if (state == OL_CLASS_INITIALIZING || state == OL_CLASS_INITIALIZED)
        ol_add_used_before_load(findings, ol_class_label(arena, load->cls), image, NULL, NULL);
}

void ol_check_loads(ol_findings *findings)
{
    const ol_schedule *schedule = ol_schedule_of(findings->model);
    OL_EACH (load, schedule->order)
        if (ol_concerns(findings, load->image))
            check_load(findings, schedule, load);
}
