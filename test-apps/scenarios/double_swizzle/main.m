#include "shared.h"

int main(void)
{
    TRACE();
    [[Door new] open];
    return 0;
}
