#include "analysis/progress.h"

#include "dyld/constructors.h"
#include "dyld/links.h"
#include "objc/headers.h"

enum { LINK_DEPTH_LIMIT = 1000, UPWARD_PASSES = 2, FIRST_TO_FOLLOW_DELAYED_LINKS = 1231 };

typedef struct {
    ol_model *model;
    ol_image_list images;
    const ol_mark *marks;
    ol_activations activations;
    size_t next_activation;
    ol_image_list opened; // what dlopen() was given, as far as it mapped anything; in order
    size_t next_opened;
    // By image index.
    bool *entered, *wanted_now, *reached_by_finished, *known_to_runtime;
    bool has_headers, skips_delayed_links;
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
    if (ol_nonlazy_count(image) || ol_constructor_count(image)) {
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
    if (state->entered[image->index] ||
        (is_delayed && !ol_map_add(arena, &in->delayed_seen, image->index)))
        return;
    state->entered[image->index] = !is_delayed;
    bool entered_after_code = code_ran_before(state, image);
    if (state->depth++ == LINK_DEPTH_LIMIT)
        ol_fail(arena, "libraries link each other more than %d deep, which is the limit",
                LINK_DEPTH_LIMIT);
    for (size_t i = 0; i < image->macho.dependencies.count; i++) {
        ol_dependency dependency = image->macho.dependencies.items[i];
        if (!image->links[i] || (dependency.delayed && state->skips_delayed_links))
            continue;
        if (dependency.upward)
            OL_PUSH(arena, in->upward, image->links[i]);
        else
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

// The runtime is told of a delay-init library only when that is opened.
static bool is_known_to_runtime(replay *state, const ol_image *image)
{
    if (!state->known_to_runtime) {
        ol_headers headers = ol_read_headers(state->model);
        state->has_headers = headers.known;
        state->known_to_runtime = new_flags(state);
        OL_EACH (known, headers.images)
            state->known_to_runtime[known->index] = true;
    }
    return state->known_to_runtime[image->index];
}

static ol_image_progress progress_of_delay_init(replay *state, const ol_image *image)
{
    ol_mark mark = state->marks[image->index];
    if (mark == OL_MARK_REACHED || (mark == OL_MARK_NONE && is_known_to_runtime(state, image)))
        return OL_PROGRESS_FINISHED;
    bool would_show = mark == OL_MARK_NOT_REACHED ||
                      (state->has_headers && ol_image_section(image, "__objc_imageinfo").size);
    return would_show ? OL_PROGRESS_DELAYED : OL_PROGRESS_UNSURE;
}

static void replay_finished(replay *state, ol_image *root)
{
    if (root->is_delay_init && progress_of_delay_init(state, root) != OL_PROGRESS_FINISHED)
        return;
    ol_mark_linked(state->model->arena, root, OL_LINKS_PROMPT, state->reached_by_finished);
    walk_from(state, &(walk){.progress = OL_PROGRESS_FINISHED, .is_opened = true}, root);
}

static bool would_reach(replay *state, ol_image *root, const ol_image *image, ol_link_kinds kinds)
{
    bool *reached = memcpy(new_flags(state), state->entered, state->images.count);
    ol_mark_linked(state->model->arena, root, kinds, reached);
    return reached[image->index] && !state->entered[image->index];
}

static bool is_asleep(replay *state, const ol_image *root)
{
    return root->is_delay_init && state->marks[root->index] != OL_MARK_REACHED &&
           !is_known_to_runtime(state, root) && state->has_headers;
}

// Finds what the unfinished dlopen() that stands at `image` was given, and replays the finished
// ones that mapped their images before it.
static ol_image *find_open_root(replay *state, ol_image *image)
{
    for (; state->next_opened < state->opened.count; state->next_opened++) {
        ol_image *root = state->opened.items[state->next_opened];
        if (!would_reach(state, root, image, OL_LINKS_PROMPT) || is_asleep(state, root)) {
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

// Opening an image that was mapped already leaves no trace but the image's own marks.
static void replay_reopened(replay *state)
{
    OL_EACH (image, state->images)
        if (!state->entered[image->index] && image->batch <= state->next_opened &&
            state->marks[image->index] == OL_MARK_REACHED)
            replay_finished(state, image);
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
        if (is_asleep(state, root))
            return;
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

static void replay_not_begun(replay *state, walk *launch)
{
    OL_EACH (root, state->opened)
        if (!root->is_delay_init)
            walk_from(state, launch, root);
}

// Within a walk whose position is not known, the marks bound it from both sides.
static void settle_unsure(replay *state, ol_launch_stage stage)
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
        bool is_contradicted = not_reached && steps[i]->progress == OL_PROGRESS_FINISHED;
        // The marks outweigh the replay, except that main() leaves no doubt about the launch.
        if (waiting || (is_contradicted && (steps[i]->is_opened || stage != OL_LAUNCH_OVER)))
            steps[i]->progress = OL_PROGRESS_PENDING;
        else if (is_contradicted)
            ol_report(state->model, steps[i]->image->header,
                      "dyld has initialized %s, but one of its classes does not show it and may be "
                      "damaged",
                      steps[i]->image->name);
    }
}

// In a simulator it is dyld_sim that initializes the images. 0 if it is not known.
static unsigned dyld_release(ol_image_list images)
{
    const ol_image *dyld = NULL;
    OL_EACH (image, images)
        if (image->macho.file_type == OL_MH_DYLINKER &&
            (!dyld || strcmp(image->name, "dyld_sim") == 0))
            dyld = image;
    return dyld ? ol_macho_release(&dyld->macho) : 0;
}

ol_progress ol_find_progress(ol_model *model, ol_launch_stage stage, ol_activations activations,
                             const ol_mark *marks)
{
    replay state = {.model = model,
                    .images = ol_images_of(model)->all,
                    .marks = marks,
                    .activations = activations};
    unsigned release = dyld_release(state.images);
    state.skips_delayed_links = release && release < FIRST_TO_FOLLOW_DELAYED_LINKS;
    state.opened = ol_images_of(model)->opened;
    state.entered = new_flags(&state);
    state.wanted_now = new_flags(&state);
    state.reached_by_finished = new_flags(&state);
    state.result.step_of = ol_alloc(model->arena, state.images.count, sizeof *state.result.step_of);

    const ol_activation *call = ol_launch_among(activations);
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
        replay_not_begun(&state, &launch);
    else if (!stops_midway || launch.stop_at)
        replay_dlopens(&state, call);

    settle_unsure(&state, stage);
    OL_EACH (image, state.images)
        if (!state.result.step_of[image->index] && image->macho.file_type != OL_MH_DYLINKER)
            add_step(&state,
                     &(walk){.progress = stage == OL_LAUNCH_NOT_BEGUN
                                             ? OL_PROGRESS_DELAYED
                                             : progress_of_delay_init(&state, image)},
                     image);
    OL_EACH (step, state.result.steps)
        step->is_approximate = state.reached_by_finished[step->image->index] &&
                               step->progress == OL_PROGRESS_FINISHED &&
                               (step->is_opened || step->entered_after_code);
    return state.result;
}
