#include "options.h"

#define OPTION(variable, name) option_value variable;
#include "options.def"
#undef OPTION

static const struct option {
    option_value *variable;
    const char *name;
} options[] = {
#define OPTION(variable, name) {&(variable), #name},
#include "options.def"
#undef OPTION
};

void options_init(void)
{
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const char *value = getenv(options[i].name);
        *options[i].variable = value && strcmp(value, "YES") == 0;
    }
}
