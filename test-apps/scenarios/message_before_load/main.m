#include "shared.h"

int main(void)
{
    TRACE();
    NOTE("enrolled=%d", [Roster count]);
    return 0;
}
