#include "drive/rules.h"

#include "drive/arrivals.h"
#include "drive/cause.h"
#include "session.h"

enum { LOADS_ANNOUNCED = 10 };

typedef struct {
    ol_request *request;
    ol_rule *rule;
    const ol_hit *hit;
    ol_rule_made made;
} job;

// These breakpoints have no hook, so they stop even where a debugger drops callbacks.
static void break_on_loads(job *work, ol_model *model, ol_load_list loads)
{
    ol_rule *rule = work->rule;
    ol_scope wider = rule->scope;
    wider.has_system = true;
    OL_EACH (load, loads) {
        if (!ol_scope_has_load(&rule->scope, model, load)) {
            work->made.in_system_images += ol_scope_has_load(&wider, model, load);
            continue;
        }
        int number = ol_break_at(work->request, &rule->breakpoints, model, load->imp, NULL);
        if (number)
            OL_PUSH(model->arena, work->made.loads, {load, number});
    }
}

static ol_load_list scheduled_loads(const ol_rule *rule, ol_model *model)
{
    ol_focus_on_scope(&rule->scope, model);
    return ol_schedule_of(model)->order;
}

static void cover_arrivals(void *context)
{
    job *work = context;
    ol_rule *rule = work->rule;
    if (ol_note_arrival(work->hit, &rule->breakpoints, &rule->hook, &rule->stamp))
        break_on_loads(work, work->hit->model, scheduled_loads(rule, work->hit->model));
}

static bool on_arrival(const ol_hit *hit, void *owner)
{
    job work = {.request = hit->request, .rule = owner, .hit = hit};
    ol_guard(hit->request, work.rule->breakpoints.arena, cover_arrivals, &work);
    if (work.made.loads.count > LOADS_ANNOUNCED) {
        ol_say(hit->request, OL_SAY_NOTICE, "%zu breakpoints named %s are at +load methods",
               work.made.loads.count, work.rule->breakpoints.name);
        return false;
    }
    OL_EACH (added, work.made.loads)
        ol_say(hit->request, OL_SAY_NOTICE, "breakpoint %d is at %s in %s", added.breakpoint,
               added.load->name, added.load->image->name);
    return false;
}

static bool has_class(const ol_rule *rule, ol_model *model, const ol_class *cls)
{
    return ol_scope_has_image(&rule->scope, model->arena, cls->image) &&
           ol_class_matches(rule->scope.glob, cls);
}

static bool awaits_load(ol_model *model, const ol_class *cls)
{
    // The schedule costs too much to ask about every class.
    bool is_nonlazy =
        cls->image &&
        (!ol_image_at(model, cls->address) || // it replaces the listed one
         ol_is_among(cls->address, ol_section_pointers(model, cls->image, "__objc_nlclslist")));
    const ol_load *load =
        is_nonlazy ? ol_load_of(ol_schedule_of(model)->loads, cls->address) : NULL;
    return load && ol_load_is_to_come(load);
}

// An app's category on a system class is the app's affair. NULL if none is wanted.
static const char *wanted_categories(const ol_rule *rule, const ol_hit *hit, const ol_class *cls)
{
    ol_model *model = hit->model;
    ol_category_list categories = ol_attached_categories(hit, cls);
    ol_strings labels = {0};
    OL_EACH (category, categories) {
        const char *label = ol_category_label(model->arena, category);
        if (has_class(rule, model, cls) ||
            (ol_scope_has_image(&rule->scope, model->arena, category->image) &&
             ol_subject_matches(model->arena, rule->scope.glob, cls->name, category->name)))
            OL_PUSH(model->arena, labels, label);
    }
    return labels.count ? ol_format(model->arena, " %s", ol_join(model->arena, labels, ", "))
                        : NULL;
}

// NULL to go on, else what to add to the moment's own words.
static const char *select_hit(const ol_rule *rule, const ol_hit *hit, const ol_class *cls)
{
    if (rule->moment == OL_MOMENT_ATTACH)
        return wanted_categories(rule, hit, cls);
    bool is_wanted = !ol_is_meta(cls) && has_class(rule, hit->model, cls) &&
                     (rule->moment != OL_MOMENT_REALIZE || !ol_class_is_realized(cls)) &&
                     (rule->moment != OL_MOMENT_USED_BEFORE_LOAD || awaits_load(hit->model, cls));
    return is_wanted ? "" : NULL;
}

static const char *refusal(ol_arena *arena, ol_moment moment)
{
    return ol_format(arena,
                     "'break %s' cannot work with this libobjc, which has no symbol for %s; 'break "
                     "load', 'next' and 'trace' need none",
                     ol_moments[moment].name, ol_moments[moment].function);
}

static bool on_moment(const ol_hit *hit, void *owner)
{
    const ol_rule *rule = owner;
    ol_model *model = hit->model;
    if (!ol_hit_is_in_libobjc(hit)) {
        if (!ol_moment_is_visible(model, rule->moment))
            ol_say(hit->request, OL_SAY_NOTICE, "%s", refusal(model->arena, rule->moment));
        return false;
    }
    const ol_class *cls = ol_class_argument(hit);
    const char *detail = cls ? select_hit(rule, hit, cls) : NULL;
    if (!detail)
        return false;
    const ol_stacks *stacks = ol_stacks_of(model);
    if (hit->thread >= stacks->threads.count)
        ol_fail(model->arena, "its thread's stack cannot be read");
    ol_say(hit->request, OL_SAY_STOP, "%s%s (%s) %s%s, %s",
           ol_is_meta(cls) ? "the metaclass of " : "", ol_class_label(model->arena, cls),
           cls->image ? cls->image->name : "made at run time", ol_moments[rule->moment].happening,
           detail, ol_describe_cause(model, &stacks->threads.items[hit->thread], 0));
    return true;
}

// It is also on libobjc's registration, which is the first chance to see that the symbol is
// missing.
static int break_on_moment(ol_request *request, ol_rule *rule)
{
    ol_strings symbols = {0};
    for (const char *const *symbol = ol_moments[rule->moment].symbols; *symbol; symbol++)
        OL_PUSH(request->arena, symbols, *symbol);
    const char *const rest[] = {OL_REGISTRATION_SYMBOLS, NULL};
    for (size_t i = 0; i < OL_COUNT(rest); i++)
        OL_PUSH(request->arena, symbols, rest[i]);
    rule->hook = (ol_hook){on_moment, rule};
    return ol_break_on_functions(request, &rule->breakpoints,
                                 (ol_functions){symbols.items, ol_runtime_images}, &rule->hook);
}

static void set_up(void *context)
{
    job *work = context;
    ol_request *request = work->request;
    ol_rule *rule = work->rule;
    ol_arena *arena = rule->breakpoints.arena;
    size_t number = 0;
    for (const ol_rule *each = rule; each; each = each->next)
        number++;
    rule->breakpoints.name = ol_format(arena, "objcload_%zu", number);
    rule->scope = ol_scope_of(request, arena, rule->scope.glob);
    rule->description = ol_keep_text(arena, rule->description);
    if (rule->moment != OL_MOMENT_LOAD) {
        rule->breakpoint = break_on_moment(request, rule);
        return;
    }
    ol_model *model = ol_known_model(request);
    rule->hook = (ol_hook){on_arrival, rule};
    rule->breakpoint = ol_watch_arrivals(request, &rule->breakpoints, &rule->hook);
    const char *warning =
        ol_watch_unnamed_arrivals(request, &rule->breakpoints, &rule->hook, model);
    if (warning)
        OL_PUSH(request->arena, work->made.notes, warning);
    work->made.knows_images = model;
    if (model)
        break_on_loads(work, model, scheduled_loads(rule, model));
    if (model && model->target->kind == OL_TARGET_FILES)
        model->problems.count = 0; // what the files lack is covered when it arrives
}

// Xcode may read an init file twice.
static ol_rule *find_same(ol_request *request, const ol_rule *wanted)
{
    uint64_t address;
    for (ol_rule *rule = wanted->next; rule; rule = rule->next)
        if (rule->breakpoint && !rule->target && !wanted->target &&
            strcmp(rule->description, wanted->description) == 0 &&
            OL_DEBUGGER(request, find_breakpoint, rule->breakpoint, &address))
            return rule;
    return NULL;
}

static void require_visible(ol_request *request, ol_moment moment)
{
    if (moment == OL_MOMENT_LOAD || request->host->state != OL_HOST_STOPPED)
        return;
    ol_model *model = ol_catalog_model(request, &ol_driver_of(request)->catalog);
    if (ol_images_of(model)->libobjc && !ol_moment_is_visible(model, moment))
        ol_fail(request->arena, "%s", refusal(request->arena, moment));
}

ol_rule_made ol_make_rule(ol_request *request, ol_moment moment, const char *glob)
{
    require_visible(request, moment);
    ol_session *session = request->host->session;
    ol_rule wanted = {.next = session->rules,
                      .moment = moment,
                      .scope = ol_scope_of(request, request->arena, glob),
                      .target = request->host->debugger->target};
    wanted.description = ol_format(request->arena, "%s%s", ol_moments[moment].when,
                                   ol_describe_scope(request->arena, &wanted.scope));
    job work = {.request = request, .rule = find_same(request, &wanted)};
    work.made.existed = work.rule;
    if (!work.rule) {
        work.rule = ol_lasting_owner(request, sizeof wanted, &wanted.breakpoints.arena);
        *work.rule = wanted;
        session->rules = work.rule;
        ol_guard(request, wanted.breakpoints.arena, set_up, &work);
    }
    if (ol_moments[moment].caveat)
        OL_PUSH(request->arena, work.made.notes, ol_moments[moment].caveat);
    work.made.rule = work.rule;
    return work.made;
}

void ol_destroy_rules(ol_rule *first)
{
    for (ol_rule *next; first; first = next) {
        next = first->next;
        ol_arena_destroy(first->breakpoints.arena);
    }
}
