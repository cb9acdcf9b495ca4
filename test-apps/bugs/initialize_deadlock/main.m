#include "mini_objc.h"

static volatile int player_started;

@interface Player : NSObject
@end

@implementation Player
+ (void)initialize
{
    player_started = 1;
    dlopen("@executable_path/libCodec.dylib", RTLD_NOW);
}
@end

static void *warm_up(void *unused)
{
    return [Player class];
}

// Gives a test somewhere to stop once the other two threads are stuck.
void watchdog_fired(void)
{
    exit(1);
}

static void *watch(void *unused)
{
    for (int i = 0; i < 100; i++)
        usleep(1000);
    watchdog_fired();
    return NULL;
}

@interface Startup : NSObject
@end

@implementation Startup
+ (void)load
{
    pthread_t thread;
    pthread_create(&thread, NULL, warm_up, NULL);
    pthread_create(&thread, NULL, watch, NULL);
    while (!player_started)
        sched_yield();
    [Player new];
}
@end

int main(void)
{
    TRACE();
    return 0;
}
