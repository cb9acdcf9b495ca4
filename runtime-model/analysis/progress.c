#include "analysis/progress.h"

#include "dyld/constructors.h"
#include "dyld/links.h"
#include "objc/headers.h"

enum { LINK_DEPTH_LIMIT = 1000, UPWARD_PASSES = 2 };

typedef struct {
    ol_model *model;
    ol_image_list images;
    const ol_mark *marks;
    ol_activations activations;
    size_t next_activation;
    ol_image_list opened; // what dlopen() was given, as far as it mapped anything; in order
    size_t next_opened;
    // By image index.
    bool *entered, *wanted_now, *reached_by_finished;
    bool app_code_ran, any_code_ran;
    unsigned depth;
    ol_progress result;
} replay;

// One call of dyld's bottom-up initialization.
typedef struct {
    ol_image_progress progress;   // of the images that it reaches from here on
    const ol_activation *stop_at; // where it stands now
    const ol_activation *opened_in;
    bool is_opened;
    ol_image_list upward;
    ol_map delayed_seen;
} walk;

static void replay_dlopens(replay *state, const ol_activation *from);

static bool *new_flags(replay *state)
{
    return ol_alloc(state->model->arena, state->images.count, sizeof(bool));
}

static bool has_loads(const ol_image *image)
{
    return ol_image_section(image, "__objc_nlclslist").size ||
           ol_image_section(image, "__objc_nlcatlist").size;
}

// The system's code is taken not to open the app's libraries during launch.
static bool code_ran_before(const replay *state, const ol_image *image)
{
    return image->is_system ? state->any_code_ran : state->app_code_ran;
}

static ol_step *add_step(replay *state, const walk *in, ol_image *image)
{
    ol_step *step = OL_NEW(state->model->arena, ol_step);
    *step = (ol_step){.image = image,
                      .progress = in->progress,
                      .opened_in = in->opened_in,
                      .is_opened = in->is_opened,
                      .follows_code = code_ran_before(state, image)};
    step->position = step->resumes_after = state->result.steps.count;
    state->result.step_of[image->index] = step;
    OL_PUSH(state->model->arena, state->result.steps, step);
    if (has_loads(image) || ol_constructor_count(image)) {
        state->any_code_ran = true;
        state->app_code_ran |= !image->is_system;
    }
    return step;
}

static void stop_here(replay *state, walk *in, ol_step *step)
{
    const ol_activation *activation = in->stop_at;
    in->stop_at = NULL;
    if (step) {
        step->progress = OL_PROGRESS_CURRENT;
        step->activation = activation;
    }
    replay_dlopens(state, activation);
    if (step)
        step->resumes_after = state->result.steps.count - 1;
    in->progress = OL_PROGRESS_PENDING;
}

static void initialize(replay *state, walk *in, ol_image *image, const ol_image *from,
                       bool entered_after_code)
{
    ol_step *step = add_step(state, in, image);
    step->reached_from = from;
    step->entered_after_code = entered_after_code;
    if (in->stop_at && in->stop_at->image == image)
        stop_here(state, in, step);
}

static void visit(replay *state, walk *in, ol_image *image, const ol_image *from)
{
    ol_arena *arena = state->model->arena;
    // dyld goes through a delayed image to what it links, without initializing the image itself.
    bool is_delayed = !state->wanted_now[image->index];
    if (state->entered[image->index] || state->depth == LINK_DEPTH_LIMIT ||
        (is_delayed && !ol_map_add(arena, &in->delayed_seen, image->index)))
        return;
    state->entered[image->index] = !is_delayed;
    bool entered_after_code = code_ran_before(state, image);
    state->depth++;
    for (size_t i = 0; i < image->macho.dependencies.count; i++) {
        if (image->links[i] && image->macho.dependencies.items[i].upward)
            OL_PUSH(arena, in->upward, image->links[i]);
        else if (image->links[i])
            visit(state, in, image->links[i], image);
    }
    if (!is_delayed)
        initialize(state, in, image, from, entered_after_code);
    state->depth--;
}

static void walk_from(replay *state, walk *in, ol_image *root)
{
    ol_mark_linked(state->model->arena, root, OL_LINKS_PROMPT, state->wanted_now);
    in->upward = (ol_image_list){0};
    visit(state, in, root, NULL);
    for (int pass = 0; pass < UPWARD_PASSES; pass++) {
        ol_image_list dangling = in->upward;
        in->upward = (ol_image_list){0};
        OL_EACH (image, dangling)
            visit(state, in, image, NULL);
    }
}

static void replay_finished(replay *state, ol_image *root)
{
    ol_mark_linked(state->model->arena, root, OL_LINKS_PROMPT, state->reached_by_finished);
    walk_from(state, &(walk){.progress = OL_PROGRESS_FINISHED, .is_opened = true}, root);
}

static bool would_reach(replay *state, ol_image *root, const ol_image *image, ol_link_kinds kinds)
{
    bool *reached = memcpy(new_flags(state), state->entered, state->images.count);
    ol_mark_linked(state->model->arena, root, kinds, reached);
    return reached[image->index] && !state->entered[image->index];
}

// Finds what the unfinished dlopen() that stands at `image` was given, and replays the finished
// ones that mapped their images before it.
static ol_image *find_open_root(replay *state, ol_image *image)
{
    for (; state->next_opened < state->opened.count; state->next_opened++) {
        ol_image *root = state->opened.items[state->next_opened];
        if (!would_reach(state, root, image, OL_LINKS_PROMPT)) {
            replay_finished(state, root);
            continue;
        }
        // A root that has had its turn before what it links was opened from inside that.
        if (root != image && state->marks[root->index] == OL_MARK_REACHED &&
            would_reach(state, root, image, OL_LINKS_DOWNWARD))
            break;
        state->next_opened++;
        return root;
    }
    return image; // it was mapped already
}

// Opening an image that was mapped already leaves no trace but the image's own marks, unless it is
// a delay-init library: the runtime is told of those only when they are opened.
static void replay_reopened(replay *state)
{
    ol_image_list waiting = {0};
    bool any_delayed = false;
    OL_EACH (image, state->images)
        if (!state->entered[image->index] && !image->is_loader &&
            image->batch <= state->next_opened) {
            OL_PUSH(state->model->arena, waiting, image);
            any_delayed |= !state->wanted_now[image->index];
        }
    bool *is_undelayed = new_flags(state);
    ol_headers headers = any_delayed ? ol_read_headers(state->model) : (ol_headers){0};
    OL_EACH (image, headers.images)
        is_undelayed[image->index] = !state->wanted_now[image->index];
    OL_EACH (image, waiting) {
        ol_mark mark = state->marks[image->index];
        if (mark == OL_MARK_REACHED || (mark == OL_MARK_NONE && is_undelayed[image->index]))
            replay_finished(state, image);
    }
}

// `from` is the call that the replay has just reached, or NULL if the launch's is not known.
static void replay_dlopens(replay *state, const ol_activation *from)
{
    const ol_activation *unplaced = NULL;
    while (state->next_activation < state->activations.count) {
        const ol_activation *next = &state->activations.items[state->next_activation++];
        if (!next->image) {
            unplaced = next;
            continue;
        }
        walk open = {.progress = OL_PROGRESS_FINISHED,
                     .stop_at = next,
                     .is_opened = true,
                     .opened_in = from && from->thread == next->thread ? from : NULL};
        if (!state->entered[next->image->index])
            walk_from(state, &open, find_open_root(state, next->image));
        if (open.stop_at)
            stop_here(state, &open, state->result.step_of[next->image->index]);
        return;
    }

    // A dlopen() that stands at no image can only be the one that mapped the latest.
    size_t end = state->opened.count - (unplaced && state->next_opened < state->opened.count);
    for (; state->next_opened < end; state->next_opened++)
        replay_finished(state, state->opened.items[state->next_opened]);
    replay_reopened(state);
    if (state->next_opened < state->opened.count) {
        ol_image *root = state->opened.items[state->next_opened++];
        bool is_early = unplaced && unplaced->activity != OL_IN_DYLD &&
                        unplaced->activity != OL_IN_LOAD_IMAGES &&
                        state->marks[root->index] != OL_MARK_REACHED;
        walk_from(state,
                  &(walk){.progress = is_early ? OL_PROGRESS_PENDING : OL_PROGRESS_UNSURE,
                          .is_opened = true,
                          .opened_in =
                              from && unplaced && from->thread == unplaced->thread ? from : NULL},
                  root);
    }
}

// dyld starts libSystem and its parts before it walks anything.
static void start_libsystem(replay *state, walk *launch)
{
    static const char *const prefixes[] = {"/usr/lib/libSystem.", "/usr/lib/system/lib"};
    for (size_t i = 0; i < OL_COUNT(prefixes); i++)
        OL_EACH (image, state->images) {
            const char *name = image->macho.install_name;
            if (name && ol_starts_with(name, prefixes[i]) && !image->batch &&
                !state->entered[image->index]) {
                state->entered[image->index] = true;
                initialize(state, launch, image, NULL, false);
            }
        }
}

static void replay_launch(replay *state, walk *launch)
{
    ol_image_list roots = ol_images_of(state->model)->launch_roots;
    OL_EACH (root, roots)
        ol_mark_linked(state->model->arena, root, OL_LINKS_PROMPT, state->wanted_now);
    start_libsystem(state, launch);
    OL_EACH (root, roots)
        walk_from(state, launch, root);
}

// Within a walk whose position is not known, the marks bound it from both sides.
static void settle_unsure(replay *state)
{
    ol_step **steps = state->result.steps.items;
    size_t count = state->result.steps.count;
    for (size_t i = count, reached = 0; i--;) {
        reached = steps[i]->progress == OL_PROGRESS_UNSURE &&
                  (reached || state->marks[steps[i]->image->index] == OL_MARK_REACHED);
        if (reached)
            steps[i]->progress = OL_PROGRESS_FINISHED;
    }
    for (size_t i = 0, waiting = 0; i < count; i++) {
        bool not_reached = state->marks[steps[i]->image->index] == OL_MARK_NOT_REACHED;
        waiting = steps[i]->progress == OL_PROGRESS_UNSURE && (waiting || not_reached);
        if (waiting || (not_reached && steps[i]->progress == OL_PROGRESS_FINISHED))
            steps[i]->progress = OL_PROGRESS_PENDING;
    }
}

ol_progress ol_find_progress(ol_model *model, ol_launch_stage stage, ol_activations activations,
                             const ol_mark *marks)
{
    replay state = {.model = model,
                    .images = ol_images_of(model)->all,
                    .marks = marks,
                    .activations = activations};
    state.opened = ol_images_of(model)->opened;
    state.entered = new_flags(&state);
    state.wanted_now = new_flags(&state);
    state.reached_by_finished = new_flags(&state);
    state.result.step_of = ol_alloc(model->arena, state.images.count, sizeof *state.result.step_of);

    const ol_activation *call =
        activations.count && activations.items[0].is_launch ? &activations.items[0] : NULL;
    state.next_activation = call != NULL;
    walk launch = {.progress =
                       stage == OL_LAUNCH_NOT_BEGUN ? OL_PROGRESS_PENDING : OL_PROGRESS_FINISHED};
    if (stage == OL_LAUNCH_UNDER_WAY && call && call->image)
        launch.stop_at = call;
    else if (stage == OL_LAUNCH_UNDER_WAY)
        launch.progress = OL_PROGRESS_UNSURE;
    bool stops_midway = launch.stop_at;
    replay_launch(&state, &launch);

    if (stage == OL_LAUNCH_NOT_BEGUN)
        OL_EACH (root, state.opened)
            walk_from(&state, &launch, root);
    else if (!stops_midway || launch.stop_at)
        replay_dlopens(&state, call);

    OL_EACH (image, state.images)
        if (!state.result.step_of[image->index] && image->macho.file_type != OL_MH_DYLINKER)
            add_step(&state, &(walk){.progress = OL_PROGRESS_DELAYED}, image);
    settle_unsure(&state);
    OL_EACH (step, state.result.steps)
        step->is_approximate = state.reached_by_finished[step->image->index] &&
                               step->progress == OL_PROGRESS_FINISHED &&
                               (step->is_opened || step->entered_after_code);
    return state.result;
}
