#include "lldb/process_target.h"

#include <climits>
#include <cstring>

using namespace lldb;

const ol_target_operations ProcessTarget::OPERATIONS = {
    read, module, read_constant, find_symbol, locate, thread, frame, frame_register, interrupted};

std::string path_of(const SBFileSpec &file)
{
    char path[PATH_MAX] = "";
    file.GetPath(path, sizeof path);
    return path;
}

static uint64_t known(addr_t address)
{
    return address == LLDB_INVALID_ADDRESS ? 0 : address;
}

ProcessTarget::ProcessTarget(const SBProcess &stopped)
    : ol_target{}, process_(stopped), target_(stopped.GetTarget())
{
    operations = &OPERATIONS;
    // Such as "mach-o-core". LLDB 16 has no GetCoreFile().
    kind = std::strstr(process_.GetPluginName(), "-core") ? OL_TARGET_CORE : OL_TARGET_PROCESS;
}

ProcessTarget &ProcessTarget::of(ol_target *target)
{
    return *static_cast<ProcessTarget *>(target);
}

size_t ProcessTarget::read(ol_target *self, uint64_t address, void *buffer, size_t size)
{
    SBError error;
    return of(self).process_.ReadMemory(address, buffer, size, error);
}

// A simulator's system libraries, and dyld, run from a shared cache that has moved their segments
// apart and rewritten their text. The files that it was made from still have the same UUIDs.
static bool is_mapped_as_in_file(SBModule module, SBSection text, SBTarget &target)
{
    addr_t slide = text.GetLoadAddress(target) - text.GetFileAddress();
    for (size_t i = 0; i < module.GetNumSections(); i++) {
        SBSection segment = module.GetSectionAtIndex(i);
        if (segment.GetFileAddress() > text.GetFileAddress() && segment.GetByteSize())
            return segment.GetLoadAddress(target) - segment.GetFileAddress() == slide ||
                   (segment.GetName() && std::strcmp(segment.GetName(), "__LINKEDIT") == 0);
    }
    return true;
}

bool ProcessTarget::module(ol_target *self, size_t index, ol_module *out)
{
    SBModule module = of(self).target_.GetModuleAtIndex(static_cast<uint32_t>(index));
    if (!module.IsValid())
        return false;
    *out = {};
    out->path =
        of(self).paths_.try_emplace(index, path_of(module.GetFileSpec())).first->second.c_str();
    out->header = known(module.GetObjectFileHeaderAddress().GetLoadAddress(of(self).target_));
    SBSection text = module.FindSection("__TEXT");
    if (text.IsValid() && module.GetUUIDString()) {
        std::memcpy(out->uuid, module.GetUUIDBytes(), sizeof out->uuid);
        out->text_size = text.GetByteSize();
        if (module.IsFileBacked() && is_mapped_as_in_file(module, text, of(self).target_))
            out->constant_size = text.GetFileByteSize();
    }
    return true;
}

size_t ProcessTarget::read_constant(ol_target *self, size_t index, uint64_t offset, void *buffer,
                                    size_t size)
{
    SBError error;
    SBSection text =
        of(self).target_.GetModuleAtIndex(static_cast<uint32_t>(index)).FindSection("__TEXT");
    return text.GetSectionData(offset, size).ReadRawData(error, 0, buffer, size);
}

uint64_t ProcessTarget::find_symbol(ol_target *self, size_t index, const char *name)
{
    SBModule module = of(self).target_.GetModuleAtIndex(static_cast<uint32_t>(index));
    // LLDB files OBJC_CLASS_$_Foo as a class symbol named Foo, but not in arm64e's __AUTH segment.
    static const char class_prefix[] = "OBJC_CLASS_$_";
    bool is_class = std::strncmp(name, class_prefix, sizeof class_prefix - 1) == 0;
    SBSymbol symbol;
    if (is_class)
        symbol = module.FindSymbol(name + sizeof class_prefix - 1, eSymbolTypeObjCClass);
    if (!symbol.IsValid())
        symbol = module.FindSymbol(name);
    return known(symbol.GetStartAddress().GetLoadAddress(of(self).target_));
}

// LLDB calls an export synthetic if only the trie has it, so that flag does not tell a made-up
// name. A device's cache has one placeholder for the names of all its local symbols.
static const char *name_of(SBSymbol symbol)
{
    const char *name = symbol.GetName();
    bool is_real = name && symbol.GetType() != eSymbolTypeTrampoline &&
                   !std::strstr(name, "___lldb_unnamed_symbol") &&
                   std::strcmp(name, "<redacted>") != 0;
    return is_real ? name : nullptr;
}

ol_location ProcessTarget::locate(ol_target *self, uint64_t address, bool with_source)
{
    SBAddress resolved = of(self).target_.ResolveLoadAddress(address);
    SBSymbol symbol = resolved.GetSymbol();
    ol_location location = {};
    location.symbol = name_of(symbol);
    location.start = known(symbol.GetStartAddress().GetLoadAddress(of(self).target_));
    if (with_source) {
        SBLineEntry line = resolved.GetLineEntry();
        location.line = line.GetLine();
        location.file = location.line ? line.GetFileSpec().GetFilename() : nullptr;
    }
    return location;
}

bool ProcessTarget::thread(ol_target *self, size_t index, ol_thread_identity *out)
{
    SBThread thread = of(self).process_.GetThreadAtIndex(index);
    *out = {thread.GetThreadID(), thread.GetIndexID()};
    return thread.IsValid();
}

// When a breakpoint's callback has resumed the process, LLDB 22's status line may ask for a frame
// while it runs, and the next stop inherits that frame.
static bool has_stale_frames(SBThread thread)
{
    SBFrame innermost = thread.GetFrameAtIndex(0);
    addr_t shown = known(innermost.GetPC()); // it has none while dyld moves
    uint64_t difference = shown ^ innermost.FindRegister("pc").GetValueAsUnsigned(shown);
    return !innermost.IsValid() ||
           (shown && difference & UINT32_MAX); // the rest may be a signature
}

// No SB call does this, but assigning to the setting does, even the value that it has.
static void forget_frames(SBDebugger debugger)
{
    static const char setting[] = "target.process.disable-language-runtime-unwindplans";
    const char *owner = debugger.GetInstanceName();
    SBStringList value = SBDebugger::GetInternalVariableValue(setting, owner);
    if (value.GetSize())
        SBDebugger::SetInternalVariable(setting, value.GetStringAtIndex(0), owner);
}

SBFrame ProcessTarget::machine_frame(size_t thread, size_t depth)
{
    Stack &stack = stacks_[thread];
    if (!stack.next_index && has_stale_frames(process_.GetThreadAtIndex(thread))) {
        forget_frames(target_.GetDebugger());
        if (has_stale_frames(process_.GetThreadAtIndex(thread)))
            return {};
    }
    while (stack.frames.size() <= depth) {
        SBFrame next = process_.GetThreadAtIndex(thread).GetFrameAtIndex(stack.next_index);
        if (!next.IsValid())
            return next;
        stack.next_index++;
        // Of the calls inlined into one frame, only the innermost has the true pc.
        if (!stack.is_in_inlined && !next.IsArtificial())
            stack.frames.push_back(next);
        stack.is_in_inlined = next.IsInlined();
    }
    return stack.frames[depth];
}

bool ProcessTarget::frame(ol_target *self, size_t thread, size_t depth, ol_frame_extent *out)
{
    SBFrame frame = of(self).machine_frame(thread, depth);
    *out = {known(frame.GetPC()), known(frame.GetSP()), known(frame.GetCFA())};
    return frame.IsValid();
}

bool ProcessTarget::frame_register(ol_target *self, size_t thread, size_t depth, const char *name,
                                   uint64_t *out)
{
    SBError error;
    *out = of(self).machine_frame(thread, depth).FindRegister(name).GetValueAsUnsigned(error);
    return error.Success();
}

bool ProcessTarget::interrupted(ol_target *self)
{
    return of(self).target_.GetDebugger().GetCommandInterpreter().WasInterrupted();
}
