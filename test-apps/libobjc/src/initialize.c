#include "initialize.h"

#include "class.h"
#include "class_names.h"
#include "locks.h"
#include "log.h"
#include "messages.h"
#include "options.h"

// One for each class that is marked RW_INITIALIZING, newest first.
struct initialization {
    Class cls;
    void *thread;
    bool awaits_superclass; // its own +initialize has returned
    struct initialization *next;
};

static struct initialization *in_progress;

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t class_finished;
} monitor SYMBOL("_classInitLock");

void initialize_init(void)
{
    pthread_mutex_init(&monitor.mutex, NULL);
    pthread_cond_init(&monitor.class_finished, NULL);
}

static uint32_t *state_of(Class cls)
{
    return &class_rw(class_meta(cls))->flags;
}

bool class_is_initialized(Class cls)
{
    return class_is_realized(class_meta(cls)) && *state_of(cls) & RW_INITIALIZED;
}

// A duplicate shares its original's metaclass, and with it the one +initialize.
static struct initialization **link_to(Class cls)
{
    struct initialization **link = &in_progress;
    while (*link && class_isa((*link)->cls) != class_isa(cls))
        link = &(*link)->next;
    return link;
}

// The stand-in takes no short cut for such classes, but a reader must expect the bit.
static void note_default_retain_release(Class cls)
{
    lock_runtime();
    Class superclass = class_super(cls);
    if (!superclass ||
        (superclass->bits.bits & BITS_DEFAULT_RETAIN_RELEASE &&
         !class_own_method(cls, SELECTOR("retain")) && !class_own_method(cls, SELECTOR("release"))))
        cls->bits.bits |= BITS_DEFAULT_RETAIN_RELEASE;
    unlock_runtime();
}

static Class subclass_awaiting(Class cls)
{
    for (const struct initialization *each = in_progress; each; each = each->next)
        if (each->awaits_superclass && class_super(each->cls) == cls)
            return each->cls;
    return NULL;
}

static void mark_initialized(Class cls)
{
    if (PrintInitializing) {
        inform("INITIALIZE: thread %p: %s is fully +initialized", pthread_self(),
               class_name_for_log(cls));
        inform("INITIALIZE: thread %p: setInitialized(%s)", pthread_self(),
               class_name_for_log(cls));
    }
    note_default_retain_release(cls);
    *state_of(cls) ^= RW_INITIALIZING | RW_INITIALIZED;

    struct initialization **link = link_to(cls);
    struct initialization *finished = *link;
    *link = finished->next;
    free(finished);
    pthread_cond_broadcast(&monitor.class_finished);

    for (Class subclass = subclass_awaiting(cls); subclass; subclass = subclass_awaiting(cls))
        mark_initialized(subclass);
}

// A superclass's +initialize may message a subclass. Other threads must still keep out of the
// subclass until the superclass is done.
static void finish(Class cls)
{
    pthread_mutex_lock(&monitor.mutex);
    Class superclass = class_super(cls);
    if (!superclass || class_is_initialized(superclass)) {
        mark_initialized(cls);
    } else {
        if (PrintInitializing)
            inform("INITIALIZE: thread %p: class %s will be marked as fully +initialized after "
                   "superclass +[%s initialize] completes",
                   pthread_self(), class_name_for_log(cls), class_name_for_log(superclass));
        (*link_to(cls))->awaits_superclass = true;
    }
    pthread_mutex_unlock(&monitor.mutex);
}

// Returns the thread that is initializing the class, which has just become this one if `claimed`.
static void *claim(Class cls, bool *claimed)
{
    pthread_mutex_lock(&monitor.mutex);
    *claimed = !(*state_of(cls) & (RW_INITIALIZING | RW_INITIALIZED));
    if (*claimed) {
        struct initialization *started = malloc(sizeof *started);
        *started = (struct initialization){cls, pthread_self(), false, in_progress};
        in_progress = started;
        *state_of(cls) |= RW_INITIALIZING;
    }
    const struct initialization *current = *link_to(cls);
    void *thread = current ? current->thread : NULL;
    pthread_mutex_unlock(&monitor.mutex);
    return thread;
}

// These two exist to be seen in backtraces.
static void send_initialize(Class cls) SYMBOL("_CALLING_SOME_+initialize_METHOD");
static void wait_for_other_thread(Class cls)
    SYMBOL("_WAITING_FOR_ANOTHER_THREAD_TO_FINISH_CALLING_+initialize");

FRAME static void send_initialize(Class cls)
{
    send(cls, SELECTOR("initialize"));
}

FRAME static void wait_for_other_thread(Class cls)
{
    if (PrintInitializing)
        inform("INITIALIZE: thread %p: blocking until +[%s initialize] completes", pthread_self(),
               class_name_for_log(cls));
    pthread_mutex_lock(&monitor.mutex);
    while (!class_is_initialized(cls))
        pthread_cond_wait(&monitor.class_finished, &monitor.mutex);
    pthread_mutex_unlock(&monitor.mutex);
}

FRAME void initializeNonMetaClass(Class cls)
{
    if (class_super(cls) && !class_is_initialized(class_super(cls)))
        initializeNonMetaClass(class_super(cls));

    bool claimed;
    void *thread = claim(cls, &claimed);
    if (!claimed) {
        if (thread && thread != pthread_self())
            wait_for_other_thread(cls);
        return;
    }
    if (PrintInitializing)
        inform("INITIALIZE: thread %p: calling +[%s initialize]", pthread_self(),
               class_name_for_log(cls));
    send_initialize(cls);
    if (PrintInitializing)
        inform("INITIALIZE: thread %p: finished +[%s initialize]", pthread_self(),
               class_name_for_log(cls));
    finish(cls);
}
