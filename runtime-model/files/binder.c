#include "files/binder.h"

#include "files/symbols.h"

enum { MH_WEAK_DEFINES = 0x8000, REEXPORT_LIMIT = 32 };

typedef struct {
    bool is_found;
    ol_addr address;
    const char *symbol;         // a re-export may have renamed it
    const char *absent_library; // that might have it
    bool met_null_link;         // a missing weak-linked library might have had it
    ol_file *continue_in;       // where a re-export of this one symbol leads
} lookup;

static const char SOME_LIBRARY[] = "a library that is not on disk";

// Returns the library with this ordinal if it is on disk.
static ol_file *enter_link(const ol_file *from, uint64_t ordinal, lookup *result)
{
    if (ordinal - 1 >= from->binary.macho.dependencies.count)
        return NULL;
    ol_file_link link = from->links[ordinal - 1];
    result->met_null_link |= link.is_null;
    if (!link.file && !link.is_null && !result->absent_library)
        result->absent_library = from->binary.macho.dependencies.items[ordinal - 1].name;
    return link.file;
}

// True if the file has a word on the symbol.
static bool look_in(ol_binder *binder, ol_file *file, lookup *result)
{
    ol_export found = ol_find_export(binder->launch->model->arena, &file->binary, result->symbol);
    if (found.kind == OL_REEXPORTED) {
        *result = (lookup){.symbol = found.symbol};
        result->continue_in = enter_link(file, found.value, result);
    } else if (found.kind != OL_NOT_EXPORTED) {
        result->is_found = true;
        result->address = found.value + (found.kind == OL_EXPORTED ? file->slide : 0);
    }
    return found.kind != OL_NOT_EXPORTED;
}

// Depth first through the libraries that it re-exports whole.
static void look_through(ol_binder *binder, ol_file *library, lookup *result)
{
    ol_arena *arena = binder->launch->model->arena;
    if (!binder->searched_in)
        binder->searched_in = ol_alloc(arena, binder->launch->files.count, sizeof(size_t));
    binder->search++;
    binder->pending.count = 0;
    OL_PUSH(arena, binder->pending, library);
    while (binder->pending.count) {
        ol_file *file = binder->pending.items[--binder->pending.count];
        if (binder->searched_in[file->index] == binder->search)
            continue;
        binder->searched_in[file->index] = binder->search;
        if (look_in(binder, file, result))
            return;
        for (size_t ordinal = file->binary.macho.dependencies.count; ordinal; ordinal--) {
            ol_file *link = file->binary.macho.dependencies.items[ordinal - 1].reexported
                                ? enter_link(file, ordinal, result)
                                : NULL;
            if (link)
                OL_PUSH(arena, binder->pending, link);
        }
    }
}

// Inserted libraries come before the executable.
static bool look_everywhere(ol_binder *binder, uint32_t needed_flags, lookup *result)
{
    for (int inserted = 1; inserted >= 0; inserted--)
        OL_EACH (file, binder->launch->files)
            if (file->is_inserted == inserted &&
                (file->binary.macho.flags & needed_flags) == needed_flags &&
                look_in(binder, file, result))
                return true;
    return false;
}

static void begin_lookup(ol_binder *binder, ol_file *client, int64_t ordinal, lookup *result)
{
    ol_file *first = binder->launch->files.items[0];
    if (ordinal > OL_ORDINAL_SELF)
        result->continue_in = enter_link(client, (uint64_t)ordinal, result);
    else if (ordinal == OL_ORDINAL_SELF)
        result->continue_in = client;
    else if (ordinal == OL_ORDINAL_MAIN_EXECUTABLE &&
             first->binary.macho.file_type == OL_MH_EXECUTE)
        result->continue_in = first;
    else if (ordinal == OL_ORDINAL_MAIN_EXECUTABLE)
        result->absent_library = "the executable that loads it";
    else if (!(ordinal == OL_ORDINAL_WEAK_DEFINITION &&
               look_everywhere(binder, MH_WEAK_DEFINES, result)) &&
             !look_everywhere(binder, 0, result))
        result->absent_library = SOME_LIBRARY;
}

ol_addr ol_resolve_import(ol_binder *binder, ol_file *client, const ol_import *import)
{
    ol_model *model = binder->launch->model;
    const char *client_name = ol_base_name(client->binary.path);
    lookup result = {.symbol = import->symbol};
    begin_lookup(binder, client, import->ordinal, &result);
    const ol_file *expected_in = result.continue_in;
    for (int i = 0; result.continue_in && i < REEXPORT_LIMIT; i++) {
        ol_file *library = result.continue_in;
        result.continue_in = NULL;
        look_through(binder, library, &result);
    }
    if (result.is_found || import->is_override)
        return result.address;
    if (!result.absent_library) {
        if (import->is_weak || result.met_null_link)
            return 0;
        result.absent_library = expected_in ? expected_in->binary.path : SOME_LIBRARY;
        ol_report(model, 0,
                  "%s needs %s from %s, which does not export it, so the launch would fail",
                  client_name, import->symbol, ol_base_name(result.absent_library));
    }
    return ol_placeholder_for(model->arena, &binder->placeholders, result.symbol,
                              result.absent_library);
}
