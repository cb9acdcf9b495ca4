// The runtime's entry point, called by libSystem's initializer.
#include "autorelease.h"
#include "dyld_callbacks.h"
#include "initialize.h"
#include "locks.h"
#include "options.h"
#include "shared_cache.h"

os_unfair_lock runtimeLock;
os_unfair_recursive_lock loadMethodLock;
bool didCallDyldNotifyRegister;

EXPORT void _objc_init(void)
{
    static bool initialized SYMBOL("__ZZ10_objc_initE11initialized");
    if (initialized)
        return;
    initialized = true;

    options_init();
    initialize_init();
    autorelease_init();
    shared_cache_init();
#ifdef SHARED_CACHE
    _dyld_objc_register_callbacks(
        &(struct dyld_callbacks){2, map_images, load_images, unmap_image, NULL});
#else
    _dyld_objc_notify_register(map_images, load_images, unmap_image);
#endif
    didCallDyldNotifyRegister = true;
}
