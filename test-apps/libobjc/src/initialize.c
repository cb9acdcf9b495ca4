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
static const struct initialization *initialization_of(Class cls)
{
    const struct initialization *each = in_progress;
    while (each && class_isa(each->cls) != class_isa(cls))
        each = each->next;
    return each;
}

static void forget(struct initialization *finished)
{
    struct initialization **link = &in_progress;
    while (*link && *link != finished)
        link = &(*link)->next;
    *link = finished->next;
    free(finished);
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

static struct initialization *subclass_awaiting(Class cls)
{
    for (struct initialization *each = in_progress; each; each = each->next)
        if (each->awaits_superclass && class_super(each->cls) == cls)
            return each;
    return NULL;
}

static void mark_initialized(struct initialization *initialization)
{
    Class cls = initialization->cls;
    if (PrintInitializing) {
        inform("INITIALIZE: thread %p: %s is fully +initialized", pthread_self(),
               class_name_for_log(cls));
        inform("INITIALIZE: thread %p: setInitialized(%s)", pthread_self(),
               class_name_for_log(cls));
    }
    note_default_retain_release(cls);
    *state_of(cls) ^= RW_INITIALIZING | RW_INITIALIZED;
    forget(initialization);
    pthread_cond_broadcast(&monitor.class_finished);

    while (subclass_awaiting(cls))
        mark_initialized(subclass_awaiting(cls));
}

// A superclass's +initialize may message a subclass. Other threads must still keep out of the
// subclass until the superclass is done.
static void finish(struct initialization *initialization)
{
    Class cls = initialization->cls;
    pthread_mutex_lock(&monitor.mutex);
    Class superclass = class_super(cls);
    if (!superclass || class_is_initialized(superclass)) {
        mark_initialized(initialization);
    } else {
        if (PrintInitializing)
            inform("INITIALIZE: thread %p: class %s will be marked as fully +initialized after "
                   "superclass +[%s initialize] completes",
                   pthread_self(), class_name_for_log(cls), class_name_for_log(superclass));
        initialization->awaits_superclass = true;
    }
    pthread_mutex_unlock(&monitor.mutex);
}

// Returns null if some thread, perhaps this one, has already begun.
static struct initialization *begin(Class cls)
{
    struct initialization *begun = NULL;
    pthread_mutex_lock(&monitor.mutex);
    if (!(*state_of(cls) & (RW_INITIALIZING | RW_INITIALIZED))) {
        begun = malloc(sizeof *begun);
        *begun = (struct initialization){cls, pthread_self(), false, in_progress};
        in_progress = begun;
        *state_of(cls) |= RW_INITIALIZING;
    }
    pthread_mutex_unlock(&monitor.mutex);
    return begun;
}

static bool other_thread_is_initializing(Class cls)
{
    pthread_mutex_lock(&monitor.mutex);
    const struct initialization *current = initialization_of(cls);
    bool other = current && current->thread != pthread_self();
    pthread_mutex_unlock(&monitor.mutex);
    return other;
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

    struct initialization *initialization = begin(cls);
    if (!initialization) {
        if (other_thread_is_initializing(cls))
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
    finish(initialization);
}
