// `objcload manpage`: objcload(1), made from the commands' own help.
#pragma once

#include "host.h"

ol_status ol_print_manpage(void);
