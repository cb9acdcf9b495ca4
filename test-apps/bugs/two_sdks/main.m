#include "screen.h"

int main(void)
{
    [[Screen new] appear];
    return 0;
}
