#include "drive/breakpoints.h"

typedef struct ol_breakpoint {
    int number;       // 0 once it has been withdrawn
    const char *file; // the key in `builds`; NULL for one on functions
} breakpoint;

static breakpoint *add(ol_breakpoints *set, const char *file)
{
    breakpoint *added = OL_NEW(set->arena, breakpoint);
    added->file = ol_keep_text(set->arena, file);
    OL_PUSH(set->arena, set->all, added);
    return added;
}

static int name(ol_request *request, const ol_breakpoints *set, int number)
{
    if (number) {
        OL_DEBUGGER(request, name_breakpoint, number, "objcload");
        OL_DEBUGGER(request, name_breakpoint, number, set->name);
    }
    return number;
}

static void withdraw(ol_request *request, breakpoint *placed)
{
    if (placed->number)
        OL_DEBUGGER(request, delete_breakpoint, placed->number);
    placed->number = 0;
}

int ol_break_on_functions(ol_request *request, ol_breakpoints *set, ol_functions functions,
                          ol_hook *hook)
{
    breakpoint *added = add(set, NULL);
    added->number = name(request, set, OL_DEBUGGER(request, break_on_functions, functions, hook));
    if (!added->number)
        ol_fail(request->arena, "LLDB cannot set a breakpoint on %s", *functions.symbols);
    return added->number;
}

static void **slot_for(ol_breakpoints *set, ol_map *map, const char *key)
{
    bool is_new = !ol_map_get_named(map, key);
    return ol_map_slot_named(set->arena, map, is_new ? ol_keep_text(set->arena, key) : key);
}

// The places in an image's earlier build mean nothing in this one.
static void withdraw_from_old_build(ol_request *request, ol_breakpoints *set, const char *file,
                                    const char *build)
{
    void **last = slot_for(set, &set->builds, file);
    if (*last && strcmp(*last, build) == 0)
        return;
    OL_EACH (placed, set->all)
        if (*last && placed->file && strcmp(placed->file, file) == 0)
            withdraw(request, placed);
    *last = (void *)ol_keep_text(set->arena, build);
}

// LLDB may take a mapped image for another module than the file that it was shown earlier.
static bool needs_placing(ol_request *request, const breakpoint *placed, ol_addr address)
{
    uint64_t found;
    return !placed->number ||
           (address && OL_DEBUGGER(request, find_breakpoint, placed->number, &found) &&
            found != address);
}

int ol_break_at(ol_request *request, ol_breakpoints *set, ol_model *model, ol_addr code,
                ol_hook *hook)
{
    ol_arena *arena = request->arena;
    const ol_image *image = ol_image_at(model, code);
    if (!image)
        return 0;
    unsigned target = request->host->debugger->target;
    const uint8_t *uuid = image->macho.uuid;
    const char *file = ol_format(arena, "%u %s", target, image->path);
    const char *build = ol_format(arena, "%u %s " OL_ADDR " " OL_ADDR, target, image->name,
                                  ol_u64(uuid), ol_u64(uuid + 8));
    withdraw_from_old_build(request, set, file, build);

    ol_code_place place = {model->target->kind == OL_TARGET_FILES ? 0 : code, image->path, uuid,
                           code - image->header};
    void **slot =
        slot_for(set, &set->by_place, ol_format(arena, "%s " OL_ADDR, build, place.offset));
    breakpoint *placed = *slot = *slot ? *slot : add(set, file);
    if (!needs_placing(request, placed, place.address))
        return 0;
    withdraw(request, placed);
    return placed->number = name(request, set, OL_DEBUGGER(request, break_at, place, hook));
}

void ol_delete_breakpoints(ol_request *request, ol_breakpoints *set)
{
    OL_EACH (placed, set->all)
        withdraw(request, placed);
}
