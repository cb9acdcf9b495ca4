// An LLDB process as an ol_target. It is good for one stop.
#pragma once

#include "host.h"

#include <lldb/API/LLDB.h>

#include <map>
#include <string>
#include <vector>

class ProcessTarget : public ol_target
{
public:
    explicit ProcessTarget(const lldb::SBProcess &stopped);

private:
    struct Stack {
        std::vector<lldb::SBFrame> frames;
        uint32_t next_index = 0;
        bool is_in_inlined = false;
    };

    static const ol_target_operations OPERATIONS;
    static ProcessTarget &of(ol_target *target);

    static size_t read(ol_target *self, uint64_t address, void *buffer, size_t size);
    static bool module(ol_target *self, size_t index, ol_module *out);
    static size_t read_constant(ol_target *self, size_t index, uint64_t offset, void *buffer,
                                size_t size);
    static uint64_t find_symbol(ol_target *self, size_t index, const char *name);
    static ol_location locate(ol_target *self, uint64_t address, bool with_source);
    static bool thread(ol_target *self, size_t index, ol_thread_identity *out);
    static bool frame(ol_target *self, size_t thread, size_t depth, ol_frame_extent *out);
    static bool frame_register(ol_target *self, size_t thread, size_t depth, const char *name,
                               uint64_t *out);
    static bool interrupted(ol_target *self);

    lldb::SBFrame machine_frame(size_t thread, size_t depth);

    lldb::SBProcess process_;
    lldb::SBTarget target_;
    std::map<size_t, std::string> paths_;
    std::map<size_t, Stack> stacks_;
};

std::string path_of(const lldb::SBFileSpec &file);
