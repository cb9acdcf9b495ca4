#include "shared.h"

int main(void)
{
    TRACE();
    NOTE("north uses=%d", north_use());
    NOTE("south uses=%d", south_use());
    NOTE("by name=%s", [objc_getClass("Ledger") origin]);
    return 0;
}
