#include "snapshot.h"

#include "files/disk.h"

#include <jansson.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define EACH_JSON(name, array)                             \
    for (json_t * name, **once = &name; once; once = NULL) \
        for (size_t name##_index = 0; (name = json_array_get(array, name##_index)); name##_index++)
// NOLINTEND(bugprone-macro-parentheses)

static snapshot *of(ol_target *target)
{
    return (snapshot *)target;
}

uint8_t *snapshot_bytes(snapshot *process, ol_addr address)
{
    uint8_t *page = ol_map_get(&process->pages, address / SNAPSHOT_PAGE);
    return page ? page + address % SNAPSHOT_PAGE : NULL;
}

static size_t read_memory(ol_target *target, uint64_t address, void *buffer, size_t size)
{
    of(target)->reads++;
    size_t done = 0;
    for (const uint8_t *bytes;
         done < size && (bytes = snapshot_bytes(of(target), address + done));) {
        size_t room = SNAPSHOT_PAGE - (address + done) % SNAPSHOT_PAGE;
        size_t part = room < size - done ? room : size - done;
        memcpy((uint8_t *)buffer + done, bytes, part);
        done += part;
    }
    return done < size && of(target)->is_all_or_nothing ? 0 : done;
}

static bool describe_module(ol_target *target, size_t index, ol_module *out)
{
    if (index >= of(target)->modules.count)
        return false;
    snapshot_module module = of(target)->modules.items[index];
    *out = (ol_module){.path = module.path, .header = module.header};
    return true;
}

static bool is_visible(const snapshot *process, const snapshot_symbol *symbol)
{
    return !symbol->is_hidden && (symbol->is_external || !process->hides_local_symbols);
}

static uint64_t find_symbol(ol_target *target, size_t module, const char *name)
{
    REQUIRE(module < of(target)->modules.count);
    snapshot_symbol *symbol = ol_map_get_named(&of(target)->modules.items[module].symbols, name);
    return symbol && is_visible(of(target), symbol) ? symbol->range.start : 0;
}

static int find_holder(const void *key, const void *element)
{
    return ol_compare_with_range(*(const ol_addr *)key,
                                 (*(snapshot_symbol *const *)element)->range);
}

static ol_location locate(ol_target *target, uint64_t address, bool with_source)
{
    snapshot_symbol **found = bsearch(&address, of(target)->symbols.items,
                                      of(target)->symbols.count, sizeof *found, find_holder);
    if (!found)
        return (ol_location){0};
    return (ol_location){is_visible(of(target), *found) ? (*found)->name : NULL,
                         (*found)->range.start, with_source ? "main.m" : NULL, with_source};
}

static bool describe_thread(ol_target *target, size_t index, ol_thread_identity *out)
{
    *out = (ol_thread_identity){index + 1, (unsigned)index + 1};
    return index < of(target)->threads.count;
}

static const snapshot_frame *frame_at(const snapshot *process, size_t thread, size_t depth)
{
    bool exists = thread < process->threads.count && depth < process->threads.items[thread].count;
    return exists ? &process->threads.items[thread].items[depth] : NULL;
}

static bool describe_frame(ol_target *target, size_t thread, size_t depth, ol_frame_extent *out)
{
    const snapshot_frame *frame = frame_at(of(target), thread, depth);
    *out = frame ? frame->extent : (ol_frame_extent){0};
    return frame;
}

static bool read_register(ol_target *target, size_t thread, size_t depth, const char *name,
                          uint64_t *out)
{
    const snapshot_frame *frame = frame_at(of(target), thread, depth);
    for (size_t i = 0; frame && i < frame->registers.count; i++)
        if (strcmp(frame->registers.items[i].name, name) == 0) {
            *out = frame->registers.items[i].value;
            return true;
        }
    return false;
}

// Like LLDB's, once it is true it stays so.
static bool is_interrupted(ol_target *target)
{
    size_t *left = &of(target)->polls_until_interrupt;
    if (*left == 1)
        return true;
    *left -= *left > 0;
    return false;
}

static const ol_target_operations OPERATIONS = {.read = read_memory,
                                                .module = describe_module,
                                                .find_symbol = find_symbol,
                                                .locate = locate,
                                                .thread = describe_thread,
                                                .frame = describe_frame,
                                                .frame_register = read_register,
                                                .interrupted = is_interrupted};

static uint64_t number_in(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *string_in(const json_t *object, const char *key)
{
    return ol_keep_text(lasting_arena(), json_string_value(json_object_get(object, key)));
}

static void add_module(snapshot *process, const json_t *saved)
{
    ol_arena *arena = lasting_arena();
    snapshot_module module = {.path = string_in(saved, "path"),
                              .header = number_in(saved, "header")};
    EACH_JSON (each, json_object_get(saved, "symbols")) {
        snapshot_symbol *symbol = OL_NEW(arena, snapshot_symbol);
        *symbol = (snapshot_symbol){.name = string_in(each, "name"),
                                    .range = {number_in(each, "start"), number_in(each, "size")},
                                    .is_external = json_is_true(json_object_get(each, "external"))};
        *ol_map_slot_named(arena, &module.symbols, string_in(each, "key")) = symbol;
        OL_PUSH(arena, process->symbols, symbol);
    }
    OL_PUSH(arena, process->modules, module);
}

static void add_thread(snapshot *process, const json_t *frames)
{
    snapshot_stack stack = {0};
    EACH_JSON (each, frames) {
        snapshot_frame frame = {
            .extent = {number_in(each, "pc"), number_in(each, "sp"), number_in(each, "cfa")}};
        json_t *registers = json_object_get(each, "registers");
        for (void *at = json_object_iter(registers); at; at = json_object_iter_next(registers, at))
            OL_PUSH(lasting_arena(), frame.registers,
                    {ol_keep_text(lasting_arena(), json_object_iter_key(at)),
                     number_in(registers, json_object_iter_key(at))});
        OL_PUSH(lasting_arena(), stack, frame);
    }
    OL_PUSH(lasting_arena(), process->threads, stack);
}

static void add_command(snapshot *process, const json_t *saved)
{
    ol_strings words = {0};
    EACH_JSON (word, saved)
        OL_PUSH(lasting_arena(), words, ol_keep_text(lasting_arena(), json_string_value(word)));
    OL_RESERVE(lasting_arena(), words, words.count + 2);
    OL_PUSH(lasting_arena(), process->commands, words);
}

static int compare_symbols(const void *a, const void *b)
{
    return OL_COMPARE((*(snapshot_symbol *const *)a)->range.start,
                      (*(snapshot_symbol *const *)b)->range.start);
}

static snapshot *load_snapshot(const char *stem)
{
    ol_arena *arena = lasting_arena();
    json_t *root = json_load_file(ol_format(arena, "%s.json", stem), 0, NULL);
    ol_span memory;
    if (!root || ol_map_file(arena, ol_format(arena, "%s.memory", stem), &memory))
        return NULL;
    snapshot *process = OL_NEW(arena, snapshot);
    process->target = (ol_target){.operations = &OPERATIONS, .kind = OL_TARGET_PROCESS};
    process->executable = string_in(root, "executable");
    EACH_JSON (command, json_object_get(root, "commands"))
        add_command(process, command);
    EACH_JSON (module, json_object_get(root, "modules"))
        add_module(process, module);
    OL_SORT(process->symbols, compare_symbols);
    EACH_JSON (thread, json_object_get(root, "threads"))
        add_thread(process, thread);
    EACH_JSON (page, json_object_get(root, "pages"))
        *ol_map_slot(arena, &process->pages, (uint64_t)json_integer_value(page) / SNAPSHOT_PAGE) =
            memcpy(ol_alloc(arena, SNAPSHOT_PAGE, 1), memory.bytes + page_index * SNAPSHOT_PAGE,
                   SNAPSHOT_PAGE);
    EACH_JSON (word, json_object_get(root, "words"))
        OL_PUSH(arena, process->words, (ol_addr)json_integer_value(word));
    json_decref(root);
    return process;
}

snapshot_list load_snapshots(void)
{
    const char *directory = getenv("OBJCLOAD_SNAPSHOTS");
    snapshot_list all = {0};
    for (snapshot *next;
         directory &&
         (next = load_snapshot(ol_format(lasting_arena(), "%s/%zu", directory, all.count)));)
        OL_PUSH(lasting_arena(), all, next);
    if (!all.count)
        breach("OBJCLOAD_SNAPSHOTS names the snapshots that seeds.py made", "");
    return all;
}

static bool is_cancelled(ol_host *host)
{
    return host->process && is_interrupted(host->process);
}

checked_host host_stopped_in(snapshot *process, uint8_t style)
{
    checked_host host = host_in_state(OL_HOST_STOPPED, style);
    host.host.process = &process->target;
    host.host.executable = process->executable;
    host.host.architecture = "";
    host.host.is_cancelled = is_cancelled;
    return host;
}

ol_status run_on_snapshot(checked_host *host, size_t command, bool as_json)
{
    const snapshot *process = of(host->host.process);
    ol_strings words = process->commands.items[command % process->commands.count];
    words.items[words.count] = as_json ? "--json" : NULL;
    host->expects_json = as_json;
    return run_checked(host, words.items);
}
