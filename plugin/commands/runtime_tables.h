// `runtime TABLE`.
#pragma once

#include "command.h"

typedef struct ol_table_view ol_table_view;

// Fails if there is no such table, or it cannot be read.
ol_table_view *ol_view_table(ol_request *request, const char *name, const char *glob);
void ol_print_table_text(ol_request *request, const ol_table_view *view, ol_text *out);
void ol_print_table_json(const ol_table_view *view, ol_json *json);

typedef struct {
    const char *name;
    bool known;
    size_t count;
} ol_table_size;

enum { OL_SHOWN_TABLES = 4 };

void ol_read_table_sizes(ol_model *model, ol_table_size sizes[OL_SHOWN_TABLES]);
