// A process as capture.py saved it, replayed as a target. A test may change its fields.
#pragma once

#include "harness.h"

enum { SNAPSHOT_PAGE = 4096 };

typedef struct {
    const char *name;
    ol_range range;
    bool is_external, is_hidden;
} snapshot_symbol;

typedef struct {
    const char *path;
    ol_addr header;
    ol_map symbols; // by the name that find_symbol() is given
} snapshot_module;

typedef struct {
    const char *name;
    uint64_t value;
} snapshot_register;

typedef struct {
    ol_frame_extent extent;
    OL_VECTOR(snapshot_register) registers;
} snapshot_frame;

typedef OL_VECTOR(snapshot_frame) snapshot_stack;

typedef struct {
    ol_target target;
    const char *executable;
    OL_VECTOR(ol_strings) commands; // each with room for two more words
    OL_VECTOR(snapshot_module) modules;
    OL_VECTOR(snapshot_symbol *) symbols; // by address
    OL_VECTOR(snapshot_stack) threads;
    ol_map pages;       // by number
    ol_addresses words; // those that are worth damaging

    bool hides_local_symbols;
    bool is_all_or_nothing;       // a read that meets a hole returns no bytes, as LLDB's may
    size_t polls_until_interrupt; // 0 for never
    size_t reads;
} snapshot;

typedef OL_VECTOR(snapshot *) snapshot_list;

// Those in $OBJCLOAD_SNAPSHOTS, in the order of their capture.
snapshot_list load_snapshots(void);

// NULL if it is not mapped. The bytes are contiguous up to the end of their page.
uint8_t *snapshot_bytes(snapshot *process, ol_addr address);

checked_host host_stopped_in(snapshot *process, uint8_t style);
// Runs one of its own commands.
ol_status run_on_snapshot(checked_host *host, size_t command, bool as_json);
