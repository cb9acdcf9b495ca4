#include "mini_objc.h"

void run_tests(void)
{
    TRACE();
}

int main(void)
{
    dlopen("@executable_path/Tests.bundle", RTLD_NOW);
    run_tests();
    return 0;
}
