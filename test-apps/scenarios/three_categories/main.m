#include "shared.h"

int main(void)
{
    TRACE();
    NOTE("color=%s", [[Flag new] color]);
    return 0;
}
