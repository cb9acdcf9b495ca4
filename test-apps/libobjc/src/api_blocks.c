// Blocks as IMPs. A group of pages holds block pointers, then a copy of the text of
// libobjc-trampolines.dylib: its header, and a page of trampolines for each calling convention.
#include "abi.h"
#include "locks.h"
#include "log.h"

enum { PAGE = 0x4000, SLOT = 8, FIRST_SLOT = 4, SLOTS = PAGE / SLOT };

struct page_group {
    struct page_group *older;
    size_t next_slot;
};

static struct page_group *newest_group;

static const struct mach_header *open_trampolines(void)
{
    void *library = dlopen("/usr/lib/libobjc-trampolines.dylib", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fatal("libobjc-trampolines.dylib could not be opened");
    return dyld_image_header_containing_address(dlsym(library, "_objc_blockTrampolineImpl"));
}

static void add_group(const struct mach_header *trampolines)
{
    size_t size;
    void *text = getsegmentdata(trampolines, "__TEXT", &size);
    char *start;
    vm_allocate(mach_task_self_, &start, PAGE + size, VM_FLAGS_ANYWHERE);
    char *copy = start + PAGE;
    int protection;
    vm_remap(mach_task_self_, &copy, size, 0, VM_FLAGS_OVERWRITE, mach_task_self_, text, true,
             &protection, &protection, 0);
    struct page_group *group = (struct page_group *)start;
    *group = (struct page_group){newest_group, FIRST_SLOT};
    newest_group = group;
}

EXPORT IMP imp_implementationWithBlock(id block)
{
    static const struct mach_header *trampolines;
    if (!trampolines)
        trampolines = open_trampolines(); // before the lock, which dlopen may need
    block = _Block_copy(block);
    lock_runtime();
    if (!newest_group || newest_group->next_slot == SLOTS)
        add_group(trampolines);
    id *slot = (id *)newest_group + newest_group->next_slot++;
    *slot = block;
    unlock_runtime();
    size_t pages = _Block_use_stret(block) ? 3 : 2;
    return (char *)slot + pages * PAGE;
}

EXPORT id imp_getBlock(IMP imp)
{
    id block = NULL;
    lock_runtime();
    for (struct page_group *group = newest_group; group; group = group->older) {
        uintptr_t offset = (uintptr_t)imp - (uintptr_t)group;
        if (offset / PAGE == 2 || offset / PAGE == 3)
            block = ((id *)group)[offset % PAGE / SLOT];
    }
    unlock_runtime();
    return block;
}
