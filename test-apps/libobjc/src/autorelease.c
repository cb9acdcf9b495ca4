#include "autorelease.h"

#include "messages.h"

struct autoreleased {
    id object; // null at the start of a pool
    struct autoreleased *older;
};

static pthread_key_t newest_key;

void autorelease_init(void)
{
    pthread_key_create(&newest_key, NULL);
}

static struct autoreleased *push(id object)
{
    struct autoreleased *entry = malloc(sizeof *entry);
    *entry = (struct autoreleased){object, pthread_getspecific(newest_key)};
    pthread_setspecific(newest_key, entry);
    return entry;
}

EXPORT id _objc_rootAutorelease(id object)
{
    push(object);
    return object;
}

EXPORT void *objc_autoreleasePoolPush(void)
{
    return push(NULL);
}

EXPORT void objc_autoreleasePoolPop(void *pool)
{
    for (bool done = false; !done;) {
        struct autoreleased *entry = pthread_getspecific(newest_key);
        done = entry == pool;
        pthread_setspecific(newest_key, entry->older);
        send(entry->object, SELECTOR("release"));
        free(entry);
    }
}
