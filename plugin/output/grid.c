#include "output/grid.h"

#include "output/unicode.h"

enum { GAP = 2, NARROWEST = 20, WIDEST = 200, CONTINUATION_INDENT = 6 };

static bool is_empty(const ol_cell *cell)
{
    return !cell->text || !*cell->text;
}

// One very long name should take a line to itself, and not push every other row off the terminal.
static void fit_widest(const ol_rows *rows, size_t column, size_t room, size_t *widths)
{
    size_t fitting = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const ol_row *row = rows->at(rows->context, i);
        size_t width = row->is_heading || is_empty(&row->cells[column])
                           ? 0
                           : ol_text_width(row->cells[column].text);
        fitting = width <= room && width > fitting ? width : fitting;
    }
    widths[column] = fitting ? fitting : room;
}

static void measure(const ol_text *out, const ol_rows *rows, size_t *widths)
{
    for (size_t i = 0; i < rows->count; i++) {
        const ol_row *row = rows->at(rows->context, i);
        for (size_t column = 0; column < OL_GRID_COLUMNS && !row->is_heading; column++) {
            size_t width =
                is_empty(&row->cells[column]) ? 0 : ol_text_width(row->cells[column].text);
            widths[column] = width > widths[column] && width <= WIDEST ? width : widths[column];
            widths[column] += width && !widths[column];
        }
    }
    size_t last = OL_GRID_COLUMNS - 1, widest = 0, others = rows->indent;
    while (last && !widths[last])
        last--;
    for (size_t column = 0; column < last; column++) {
        widest = widths[column] > widths[widest] ? column : widest;
        others += widths[column] ? widths[column] + GAP : 0;
    }
    // A wide last column is prose, which wraps.
    others += (widths[last] < NARROWEST ? widths[last] : 0) - (last ? widths[widest] : 0);
    size_t room = out->width > others + NARROWEST * 2 ? out->width - others : NARROWEST * 2;
    if (last && widths[widest] > room)
        fit_widest(rows, widest, room, widths);
}

static void print_row(ol_text *out, size_t indent, const ol_row *row, const size_t *widths)
{
    size_t start = indent, continuation = indent + CONTINUATION_INDENT;
    bool is_aligned = true;
    for (size_t column = 0; column < OL_GRID_COLUMNS;
         start += widths[column] ? widths[column] + GAP : 0, column++) {
        const ol_cell *cell = &row->cells[column];
        if (is_empty(cell))
            continue;
        size_t at = is_aligned ? start : out->column + GAP;
        size_t plain = ol_plain_length(cell->text);
        bool fits = at + (cell->text[plain] ? ol_text_width(cell->text) : plain) <= out->width;
        bool wraps_in_place = !fits && at + NARROWEST * 2 <= out->width && strchr(cell->text, ' ');
        if (out->column && (out->column + GAP > at || !(fits || wraps_in_place)))
            ol_end_line(out);
        if (!fits && !wraps_in_place && column) {
            at = continuation;
            is_aligned = false;
        }
        ol_pad_to(out, at);
        if (fits && !cell->text[plain])
            ol_put_plain(out, cell->style, cell->text, plain);
        else if (fits)
            ol_put(out, cell->style, cell->text);
        else
            ol_print_wrapped(out, cell->style, at, "%s", cell->text);
    }
    ol_end_line(out);
}

void ol_print_rows(ol_text *out, const ol_rows *rows)
{
    size_t widths[OL_GRID_COLUMNS] = {0};
    measure(out, rows, widths);
    for (size_t i = 0; i < rows->count; i++) {
        const ol_row *row = rows->at(rows->context, i);
        if (row->is_heading)
            ol_paragraph(out, row->cells[0].style, rows->indent, "%s", row->cells[0].text);
        else
            print_row(out, rows->indent, row, widths);
    }
}

static const ol_row *stored_row(void *rows, size_t index)
{
    return (const ol_row *)rows + index;
}

void ol_print_grid(ol_text *out, const ol_grid *grid)
{
    ol_print_rows(out, &(ol_rows){grid->indent, grid->rows.count, stored_row, grid->rows.items});
}
