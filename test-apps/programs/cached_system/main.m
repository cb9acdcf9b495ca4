#include "kit.h"

// clang-format off
@protocol Tapping
@end

@interface Screen : View <Tapping>
@end
@implementation Screen
+ (void)load { LOAD_BEGAN(); REPORT(__func__, "View", "Screen"); }
- (const char *)layout NAMED
@end

@interface Spare : NSObject
@end
@implementation Spare
@end
// clang-format on

@implementation View (App)
+ (void)load
{
    LOAD_BEGAN();
    method_exchangeImplementations(class_getInstanceMethod(self, @selector(layout)),
                                   class_getInstanceMethod(self, @selector(app_layout)));
    REPORT(__func__, "View");
}

- (const char *)app_layout
{
    return __func__;
}
@end

static void open_framework(const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "/System/Library/Frameworks/%s.framework/%s", name, name);
    if (may_open(path) && !dlopen(path, RTLD_NOW))
        abort();
    REPORT(name, "View", "Label");
}

int main(void)
{
    REPORT("main", "View", "Screen", "Label");
    const char *wake_last = getenv("WAKE_LAST");
    open_framework(wake_last ? "Opened" : "Sleepy");
    open_framework(wake_last ? "Sleepy" : "Opened");
    REPORT("end", "View", "Label", "Blank", "Screen", "SleepyThing", "UnusedThing");
}
