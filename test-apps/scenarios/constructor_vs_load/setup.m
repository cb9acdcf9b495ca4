#include "mini_objc.h"

int scale;

__attribute__((constructor)) static void setup_constructor(void)
{
    TRACE();
    scale = 10;
}
