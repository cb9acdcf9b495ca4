// A command on a damaged snapshot. The input chooses both, and then lists the damage.
#include "session.h"
#include "support/driving.h"

enum { HEADER_SIZE = 4, DAMAGE_SIZE = 8, DAMAGE_LIMIT = 32 };
// Absurd counts must not turn into round trips: on a phone this many take some seconds.
enum { READ_LIMIT = 1500 };
enum { AS_CORE = 1, ALL_OR_NOTHING = 2, NO_LOCAL_SYMBOLS = 12, DRIVEN = 0xf0 };

typedef struct {
    void *place, *bytes;
    size_t size;
} saved_bytes;

typedef struct {
    ol_arena *arena;
    snapshot *process;
    OL_VECTOR(saved_bytes) undo;
} vandal;

static snapshot_list snapshots;

static void overwrite(vandal *work, void *place, const void *bytes, size_t size)
{
    OL_PUSH(work->arena, work->undo,
            {place, memcpy(ol_alloc(work->arena, size, 1), place, size), size});
    memmove(place, bytes, size);
}

static void write_memory(vandal *work, ol_addr address, const void *bytes, size_t size)
{
    uint8_t *place = snapshot_bytes(work->process, address);
    size_t room = SNAPSHOT_PAGE - address % SNAPSHOT_PAGE;
    if (place)
        overwrite(work, place, bytes, size < room ? size : room);
}

static ol_addr word_numbered(const vandal *work, size_t number)
{
    return work->process->words.items[number % work->process->words.count];
}

static uint64_t value_at(const vandal *work, ol_addr address)
{
    const uint8_t *bytes = snapshot_bytes(work->process, address & ~7ULL);
    return bytes ? ol_u64(bytes) : 0;
}

static uint64_t new_value(const vandal *work, ol_addr address, uint64_t old, unsigned how,
                          uint32_t operand)
{
    uint64_t nudge = (uint64_t)(int64_t)(int8_t)operand;
    const uint64_t choices[] = {
        0,
        UINT64_MAX,
        address + nudge,
        old + nudge,
        old + nudge * 8,
        old ^ 1ULL << operand % 64,
        (old & ~0xffffffffULL) | operand,
        (old & 0xffffffff) | (uint64_t)operand << 32,
        (old & 0xffffffff) | 1ULL << (32 + operand % 32),
        word_numbered(work, operand),
        value_at(work, word_numbered(work, operand)),
        value_at(work, address + nudge * 8), // a neighbour's, which is how cycles come about
        value_at(work, old + nudge / 8 * 8),
        work->process->symbols.items[operand % work->process->symbols.count]->range.start,
    };
    return choices[how % OL_COUNT(choices)];
}

static void damage_stack(vandal *work, size_t number, unsigned how, uint32_t operand)
{
    snapshot_stack *stack = &work->process->threads.items[number % work->process->threads.count];
    if (!stack->count)
        return;
    snapshot_frame *frame = &stack->items[number % stack->count];
    size_t field = number / 16 % (frame->registers.count + 6);
    if (field == 0) {
        overwrite(work, &stack->count, &(size_t){number % stack->count}, sizeof(size_t));
    } else if (field < 3) {
        overwrite(work, frame, &stack->items[operand % stack->count], sizeof *frame);
    } else {
        uint64_t *fields[] = {&frame->extent.pc, &frame->extent.sp, &frame->extent.cfa};
        uint64_t *place = field < 6 ? fields[field - 3] : &frame->registers.items[field - 6].value;
        overwrite(work, place, &(uint64_t){new_value(work, *place, *place, how, operand)}, 8);
    }
}

static void damage(vandal *work, const uint8_t *bytes)
{
    snapshot *process = work->process;
    size_t number = ol_u16(bytes + 2);
    uint32_t operand = ol_u32(bytes + 4);
    ol_addr address = word_numbered(work, number), old = value_at(work, address);
    uint8_t filling[SNAPSHOT_PAGE];
    switch (bytes[0] % 16) {
    case 0:
        overwrite(work, ol_map_slot(lasting_arena(), &process->pages, address / SNAPSHOT_PAGE),
                  &(void *){NULL}, sizeof(void *));
        break;
    case 1:
        overwrite(work, &process->symbols.items[number % process->symbols.count]->is_hidden,
                  &(bool){true}, sizeof(bool));
        break;
    case 2:
    case 3:
        damage_stack(work, number, bytes[1], operand);
        break;
    case 4:
        write_memory(work, address, memset(filling, bytes[1], sizeof filling),
                     (size_t)1 << operand % 13);
        break;
    case 5: // most of what a word points at is text
        write_memory(work, old + bytes[1] % 16, bytes + 4, 4);
        break;
    default:
        write_memory(work, address, &(uint64_t){new_value(work, address, old, bytes[1], operand)},
                     8);
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    snapshots = load_snapshots();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < HEADER_SIZE || size > HEADER_SIZE + DAMAGE_LIMIT * DAMAGE_SIZE)
        return -1;
    snapshot *process = snapshots.items[data[0] % snapshots.count];
    checked_host host = host_stopped_in(process, data[2] / 2);
    host.host.session = ol_session_create();
    if (strcmp(process->commands.items[data[1] % process->commands.count].items[0], "diff") == 0)
        run_on_snapshot(&host, 0, false);

    vandal work = {.arena = ol_arena_create(), .process = process};
    overwrite(&work, &process->target.kind,
              &(ol_target_kind){data[3] & AS_CORE ? OL_TARGET_CORE : OL_TARGET_PROCESS},
              sizeof(ol_target_kind));
    overwrite(&work, &process->is_all_or_nothing, &(bool){data[3] & ALL_OR_NOTHING}, sizeof(bool));
    overwrite(&work, &process->hides_local_symbols,
              &(bool){(data[3] & NO_LOCAL_SYMBOLS) == NO_LOCAL_SYMBOLS}, sizeof(bool));
    for (size_t at = HEADER_SIZE; at + DAMAGE_SIZE <= size; at += DAMAGE_SIZE)
        damage(&work, data + at);

    process->reads = 0;
    process->target.memo = host.host.session->memo;
    run_on_snapshot(&host, data[1], data[2] & 1);
    REQUIRE(!strstr(host.error, "out of memory"));
    REQUIRE(process->reads < READ_LIMIT || process->target.kind == OL_TARGET_CORE);
    if ((data[3] & DRIVEN) == DRIVEN) {
        host.expects_json = false;
        attach_debugger(&host);
        drive(&host, "");
    }

    while (work.undo.count) {
        saved_bytes saved = work.undo.items[--work.undo.count];
        memcpy(saved.place, saved.bytes, saved.size);
    }
    process->target.memo = NULL;
    ol_arena_destroy(work.arena);
    ol_session_destroy(host.host.session);
    return 0;
}

// Byte-wise mutation alone would seldom add a whole entry to the list.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    size_t whole = size < HEADER_SIZE ? 0 : size - (size - HEADER_SIZE) % DAMAGE_SIZE;
    size_t added = (size_t)DAMAGE_SIZE * (1 + seed / 2 % 4);
    if (seed % 2 || !whole)
        return LLVMFuzzerMutate(data, size, max_size);
    if (whole + added > max_size || whole + added > HEADER_SIZE + DAMAGE_LIMIT * DAMAGE_SIZE)
        whole = HEADER_SIZE;
    for (size_t i = 0; i < added; i++)
        data[whole + i] = (uint8_t)(rand_r(&seed) >> 8);
    return whole + added;
}
