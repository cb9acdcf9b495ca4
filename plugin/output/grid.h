// Aligned columns. Nothing is cut to fit the terminal: what does not fit goes on a further line.
#pragma once

#include "output/text.h"

enum { OL_GRID_COLUMNS = 8 };

typedef struct {
    const char *text; // NULL or "" for an empty cell
    ol_style style;
} ol_cell;

typedef struct {
    ol_cell cells[OL_GRID_COLUMNS];
    bool is_heading; // only its first cell counts, and that ignores the columns
} ol_row;

typedef struct {
    size_t indent;
    OL_VECTOR(ol_row) rows;
} ol_grid;

#define OL_ROW(arena, grid, ...) OL_PUSH(arena, (grid).rows, {.cells = {__VA_ARGS__}})
#define OL_HEADING(arena, grid, text, style) \
    OL_PUSH(arena, (grid).rows, {.cells = {{text, style}}, .is_heading = true})

void ol_print_grid(ol_text *out, const ol_grid *grid);

// A grid that is too large to store. Each row is asked for more than once, and need last only until
// the next.
typedef struct {
    size_t indent, count;
    const ol_row *(*at)(void *context, size_t index);
    void *context;
} ol_rows;

void ol_print_rows(ol_text *out, const ol_rows *rows);
