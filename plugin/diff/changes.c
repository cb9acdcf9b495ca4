#include "diff/changes.h"

#include "objc/method_name.h"
#include "output/unicode.h"

const char *const ol_change_kind_names[] = {"load-added", "load-removed",   "load-moved",
                                            "load-state", "class-non-lazy", "class-lazy",
                                            "class-state"};

static const char REPLACEMENT[] = "\xef\xbf\xbd";

typedef OL_VECTOR(const ol_snapshot_row *) row_list;

typedef struct {
    row_list old, new;
    size_t *old_index; // for each of `new`, its match in `old`, or SIZE_MAX
    bool *is_matched;  // for each of `old`
} pairing;

static bool covers_name(ol_arena *arena, const ol_snapshot *snapshot, const ol_snapshot_row *row)
{
    ol_method_parts parts;
    return ol_name_matches(snapshot->glob, row->name) ||
           (ol_parse_method_name(arena, row->name, &parts) &&
            ol_subject_matches(arena, snapshot->glob, parts.class_name, parts.category));
}

static ol_map images_in(ol_arena *arena, const ol_snapshot *snapshot)
{
    ol_map images = {0};
    const ol_snapshot_table *tables[] = {&snapshot->loads, &snapshot->classes};
    for (size_t i = 0; i < OL_COUNT(tables) && snapshot->image_patterns.count; i++)
        OL_EACH (row, tables[i]->rows)
            if (row.image)
                ol_map_add_named(arena, &images, row.image);
    return images;
}

// Rows have no paths, so a pattern such as "*/Frameworks/*" is known only by the images it kept.
static bool covers_image(ol_arena *arena, const char *pattern, const ol_map *kept,
                         const char *image)
{
    const char *file = ol_base_name(pattern);
    return file != pattern && strpbrk(file, "*?[") ? ol_map_get_named(kept, image) != NULL
                                                   : ol_file_is_named(arena, image, file);
}

static bool covers(ol_arena *arena, const ol_snapshot *snapshot, const ol_map *images,
                   const ol_snapshot_row *row)
{
    bool has_image =
        !snapshot->image_patterns.count && (snapshot->has_system_images || !row->is_system);
    OL_EACH (pattern, snapshot->image_patterns)
        has_image |= row->image && covers_image(arena, pattern, images, row->image);
    return has_image && covers_name(arena, snapshot, row);
}

static row_list covered_rows(ol_arena *arena, const ol_snapshot_table *table,
                             const ol_snapshot *other)
{
    row_list rows = {0};
    ol_map images = images_in(arena, other);
    for (size_t i = 0; i < table->rows.count; i++)
        if (covers(arena, other, &images, &table->rows.items[i]))
            OL_PUSH(arena, rows, &table->rows.items[i]);
    return rows;
}

// JSON has U+FFFD for each byte that is not UTF-8, so a saved name matches only in that form.
static const char *as_saved(ol_arena *arena, const char *text)
{
    uint32_t character;
    const char *end = text;
    for (size_t size; *end && (size = ol_decode_utf8(end, &character));)
        end += size;
    if (!*end)
        return text;
    char *saved = ol_alloc(arena, strlen(text) + 1, strlen(REPLACEMENT)), *out = saved;
    for (size_t size; *text; text += size ? size : 1) {
        size = ol_decode_utf8(text, &character);
        out = size ? stpncpy(out, text, size) : stpcpy(out, REPLACEMENT);
    }
    return saved;
}

static const char *key_of(ol_arena *arena, const ol_snapshot_row *row, bool with_image)
{
    return as_saved(arena, with_image && row->image
                               ? ol_format(arena, "%s\n%s", row->name, row->image)
                               : row->name);
}

static void match_by(ol_arena *arena, pairing *pairs, bool with_image)
{
    // Rows with one key are chained in order, and each is used once.
    ol_map first = {0};
    const ol_snapshot_row ***next = ol_alloc(arena, pairs->old.count, sizeof *next);
    for (size_t i = pairs->old.count; i--;)
        if (!pairs->is_matched[i]) {
            void **slot =
                ol_map_slot_named(arena, &first, key_of(arena, pairs->old.items[i], with_image));
            next[i] = *slot;
            *slot = &pairs->old.items[i];
        }
    for (size_t i = 0; i < pairs->new.count; i++) {
        void **slot =
            pairs->old_index[i] == SIZE_MAX
                ? ol_map_slot_named(arena, &first, key_of(arena, pairs->new.items[i], with_image))
                : NULL;
        if (slot && *slot) {
            size_t match = (size_t)((const ol_snapshot_row **)*slot - pairs->old.items);
            pairs->old_index[i] = match;
            pairs->is_matched[match] = true;
            *slot = next[match];
        }
    }
}

// By name and image, and then by name alone: a build may rename an image or move a class.
static pairing pair_rows(ol_arena *arena, row_list old, row_list new)
{
    pairing pairs = {old, new, ol_alloc(arena, new.count, sizeof(size_t)),
                     ol_alloc(arena, old.count, sizeof(bool))};
    memset(pairs.old_index, 0xff, new.count * sizeof(size_t));
    match_by(arena, &pairs, true);
    match_by(arena, &pairs, false);
    return pairs;
}

static bool has_position(const ol_snapshot_row *row)
{
    return !row->is_approximate && strcmp(row->state, "skipped") != 0;
}

// The fewest loads that account for the new order: those outside a longest rising subsequence.
static bool *find_moved(ol_arena *arena, const pairing *pairs)
{
    size_t count = pairs->new.count, longest = 0;
    size_t *ends = ol_alloc(arena, count, sizeof *ends),
           *previous = ol_alloc(arena, count, sizeof *previous);
    bool *moved = ol_alloc(arena, count, sizeof *moved);
    for (size_t i = 0; i < count; i++) {
        size_t match = pairs->old_index[i], low = 0;
        moved[i] = match != SIZE_MAX && has_position(pairs->new.items[i]) &&
                   has_position(pairs->old.items[match]);
        if (!moved[i])
            continue;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (pairs->old_index[ends[middle]] < match)
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? ends[low - 1] : SIZE_MAX;
        ends[low] = i;
        longest += low == longest;
    }
    for (size_t i = longest ? ends[longest - 1] : SIZE_MAX; i != SIZE_MAX; i = previous[i])
        moved[i] = false;
    return moved;
}

static void compare_loads(ol_arena *arena, const ol_snapshot *old, const ol_snapshot *new,
                          ol_change_list *changes)
{
    pairing pairs = pair_rows(arena, covered_rows(arena, &old->loads, new),
                              covered_rows(arena, &new->loads, old));
    bool *moved = find_moved(arena, &pairs);
    for (size_t i = 0; i < pairs.new.count; i++) {
        size_t match = pairs.old_index[i];
        const ol_snapshot_row *after = pairs.new.items[i],
                              *follows = i ? pairs.new.items[i - 1] : NULL;
        const ol_snapshot_row *before = match == SIZE_MAX ? NULL : pairs.old.items[match];
        if (!before && !old->loads.lacks_some)
            OL_PUSH(arena, *changes, {OL_LOAD_ADDED, NULL, after, follows, NULL});
        if (moved[i])
            OL_PUSH(
                arena, *changes,
                {OL_LOAD_MOVED, before, after, follows, match ? pairs.old.items[match - 1] : NULL});
        if (before && strcmp(before->state, after->state) != 0)
            OL_PUSH(arena, *changes, {OL_LOAD_STATE_CHANGED, before, after, NULL, NULL});
    }
    for (size_t i = 0; i < pairs.old.count && !new->loads.lacks_some; i++)
        if (!pairs.is_matched[i])
            OL_PUSH(arena, *changes, {OL_LOAD_REMOVED, pairs.old.items[i], NULL, NULL, NULL});
}

// A class that is absent costs as little as one that is lazy and unrealized, so it counts as one.
static void compare_class(ol_arena *arena, const ol_snapshot_row *before,
                          const ol_snapshot_row *after, bool across_stops, ol_change_list *changes)
{
    bool was_nonlazy = before && before->image && !before->is_lazy,
         is_nonlazy = after && after->image && !after->is_lazy;
    if (after && was_nonlazy != is_nonlazy && (before || !across_stops))
        OL_PUSH(arena, *changes,
                {is_nonlazy ? OL_CLASS_BECAME_NONLAZY : OL_CLASS_BECAME_LAZY, before, after, NULL,
                 NULL});
    if (strcmp(before ? before->state : "unrealized", after ? after->state : "unrealized") != 0)
        OL_PUSH(arena, *changes, {OL_CLASS_STATE_CHANGED, before, after, NULL, NULL});
}

static void compare_classes(ol_arena *arena, const ol_snapshot *old, const ol_snapshot *new,
                            ol_change_list *changes)
{
    pairing pairs = pair_rows(arena, covered_rows(arena, &old->classes, new),
                              covered_rows(arena, &new->classes, old));
    bool across_stops = strcmp(new->phase, "not-launched") != 0;
    for (size_t i = 0; i < pairs.new.count; i++)
        if (pairs.old_index[i] != SIZE_MAX || !old->classes.lacks_some)
            compare_class(
                arena, pairs.old_index[i] == SIZE_MAX ? NULL : pairs.old.items[pairs.old_index[i]],
                pairs.new.items[i], across_stops, changes);
    for (size_t i = 0; i < pairs.old.count && !new->classes.lacks_some; i++)
        if (!pairs.is_matched[i])
            compare_class(arena, pairs.old.items[i], NULL, across_stops, changes);
}

ol_change_list ol_compare_snapshots(ol_arena *arena, const ol_snapshot *old, const ol_snapshot *new)
{
    ol_change_list changes = {0};
    if (old->loads.is_present && new->loads.is_present)
        compare_loads(arena, old, new, &changes);
    if (old->classes.is_present && new->classes.is_present)
        compare_classes(arena, old, new, &changes);
    return changes;
}
