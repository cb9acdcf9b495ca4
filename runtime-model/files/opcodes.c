#include "files/opcodes.h"

#include "files/chains.h"

enum {
    REBASE_DONE,
    REBASE_SET_TYPE,
    REBASE_SET_SEGMENT,
    REBASE_ADVANCE,
    REBASE_ADVANCE_SCALED,
    REBASE_FEW,
    REBASE_MANY,
    REBASE_AND_ADVANCE,
    REBASE_MANY_SKIPPING,
};
enum {
    BIND_DONE,
    BIND_SET_SMALL_ORDINAL,
    BIND_SET_ORDINAL,
    BIND_SET_SPECIAL_ORDINAL,
    BIND_SET_SYMBOL,
    BIND_SET_TYPE,
    BIND_SET_ADDEND,
    BIND_SET_SEGMENT,
    BIND_ADVANCE,
    BIND_ONE,
    BIND_AND_ADVANCE,
    BIND_AND_ADVANCE_SCALED,
    BIND_MANY_SKIPPING,
    BIND_THREADED,
};
enum { THREADED_BEGIN_TABLE, THREADED_APPLY };
enum { SYMBOL_WEAK_IMPORT = 1, POINTER_SIZE = 8 };

// The state of one run of opcodes.
typedef struct {
    const ol_fixup_walk *walk;
    ol_cursor cursor;
    ol_span contents; // of the segment being walked
    size_t budget;    // of fixups, since a stride may be 0
    size_t segment;
    uint64_t offset;
    ol_import import;
    ol_import *shared; // a lasting copy of `import`, or NULL if that has changed
    bool is_threaded;
    OL_VECTOR(ol_import) table;
    const char *fault;
} machine;

static const char UNKNOWN_OPCODE[] = "a fixup opcode is not known";

static void fix(machine *state, bool is_bind, uint64_t count, uint64_t skip)
{
    const ol_fixup_walk *walk = state->walk;
    if (state->segment != walk->segment || state->cursor.overrun)
        return; // moving to another segment sets the offset anew
    if (is_bind && !state->shared) {
        state->shared = OL_NEW(walk->arena, ol_import);
        *state->shared = state->import;
    }
    for (; count; count--, state->offset += POINTER_SIZE + skip) {
        if (!ol_span_holds(state->contents, (ol_range){state->offset, POINTER_SIZE}) ||
            !state->budget--) {
            state->fault = "a fixup lies outside its segment";
            return;
        }
        uint64_t value =
            is_bind ? state->import.addend : ol_u64(state->contents.bytes + state->offset);
        walk->visit(walk->context,
                    (ol_fixup){state->offset, is_bind ? state->shared : NULL, value});
    }
}

static void fix_many_skipping(machine *state, bool is_bind)
{
    uint64_t count = ol_take_uleb(&state->cursor);
    fix(state, is_bind, count, ol_take_uleb(&state->cursor));
}

static void set_segment(machine *state, unsigned segment)
{
    state->segment = segment;
    state->offset = ol_take_uleb(&state->cursor);
    if (segment >= state->walk->binary->macho.segments.count)
        state->fault = "a fixup names a segment that there is not";
}

static void step_rebase(machine *state, unsigned opcode, unsigned immediate)
{
    switch (opcode) {
    case REBASE_SET_TYPE:
        break;
    case REBASE_SET_SEGMENT:
        set_segment(state, immediate);
        break;
    case REBASE_ADVANCE:
        state->offset += ol_take_uleb(&state->cursor);
        break;
    case REBASE_ADVANCE_SCALED:
        state->offset += (uint64_t)immediate * POINTER_SIZE;
        break;
    case REBASE_FEW:
        fix(state, false, immediate, 0);
        break;
    case REBASE_MANY:
        fix(state, false, ol_take_uleb(&state->cursor), 0);
        break;
    case REBASE_AND_ADVANCE:
        fix(state, false, 1, ol_take_uleb(&state->cursor));
        break;
    case REBASE_MANY_SKIPPING:
        fix_many_skipping(state, false);
        break;
    default:
        state->fault = UNKNOWN_OPCODE;
    }
}

static void step_threaded(machine *state, unsigned operation)
{
    if (operation == THREADED_BEGIN_TABLE) {
        ol_take_uleb(&state->cursor); // its size
        state->is_threaded = true;
    } else if (operation != THREADED_APPLY) {
        state->fault = UNKNOWN_OPCODE;
    } else if (state->segment == state->walk->segment) {
        state->fault = ol_walk_threaded_chain(state->walk, state->offset, state->table.items,
                                              state->table.count, &state->budget);
    }
}

// False if the opcode is not one that describes the import.
static bool describe_import(machine *state, unsigned opcode, unsigned immediate)
{
    ol_import *import = &state->import;
    switch (opcode) {
    case BIND_SET_SMALL_ORDINAL:
        import->ordinal = immediate;
        return true;
    case BIND_SET_ORDINAL:
        import->ordinal = (int64_t)(ol_take_uleb(&state->cursor) & INT64_MAX);
        return true;
    case BIND_SET_SPECIAL_ORDINAL:
        import->ordinal = immediate ? (int64_t)immediate - 16 : OL_ORDINAL_SELF;
        return true;
    case BIND_SET_SYMBOL:
        import->symbol = ol_take_string(&state->cursor);
        import->is_weak = immediate & SYMBOL_WEAK_IMPORT;
        return true;
    case BIND_SET_ADDEND:
        import->addend = ol_take_sleb(&state->cursor);
        return true;
    default:
        return opcode == BIND_SET_TYPE;
    }
}

static void step_bind(machine *state, unsigned opcode, unsigned immediate)
{
    switch (opcode) {
    case BIND_SET_SEGMENT:
        set_segment(state, immediate);
        break;
    case BIND_ADVANCE:
        state->offset += ol_take_uleb(&state->cursor);
        break;
    case BIND_ONE:
        if (state->is_threaded)
            OL_PUSH(state->walk->arena, state->table, state->import);
        else
            fix(state, true, 1, 0);
        break;
    case BIND_AND_ADVANCE:
        fix(state, true, 1, ol_take_uleb(&state->cursor));
        break;
    case BIND_AND_ADVANCE_SCALED:
        fix(state, true, 1, (uint64_t)immediate * POINTER_SIZE);
        break;
    case BIND_MANY_SKIPPING:
        fix_many_skipping(state, true);
        break;
    case BIND_THREADED:
        step_threaded(state, immediate);
        break;
    default:
        state->shared = NULL;
        if (!describe_import(state, opcode, immediate))
            state->fault = UNKNOWN_OPCODE;
    }
}

static const char *run(const ol_fixup_walk *walk, ol_range opcodes,
                       void (*step)(machine *, unsigned, unsigned), bool overrides)
{
    const ol_binary *binary = walk->binary;
    machine state = {
        .walk = walk,
        .cursor = ol_cursor_at(ol_subspan(binary->contents, opcodes), 0),
        .contents = ol_subspan(binary->contents, binary->macho.segments.items[walk->segment].file),
        .budget = binary->contents.size,
        .segment = SIZE_MAX,
        .import = {.symbol = "",
                   .ordinal = overrides ? OL_ORDINAL_WEAK_DEFINITION : OL_ORDINAL_SELF,
                   .is_override = overrides}};
    while (ol_cursor_has_more(&state.cursor) && !state.fault) {
        unsigned byte = *ol_take(&state.cursor, 1);
        if (byte >> 4 == BIND_DONE) // and REBASE_DONE
            break;
        step(&state, byte >> 4, byte & 0xf);
    }
    return state.cursor.overrun ? "the fixup opcodes are cut short" : state.fault;
}

const char *ol_walk_opcodes(const ol_fixup_walk *walk)
{
    const ol_macho *macho = &walk->binary->macho;
    const char *fault = run(walk, macho->rebases, step_rebase, false);
    fault = fault ? fault : run(walk, macho->binds, step_bind, false);
    return fault ? fault : run(walk, macho->weak_binds, step_bind, true);
}
