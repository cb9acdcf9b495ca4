#include "dyld/constructors.h"

// 0 for a section that holds no constructors.
static size_t entry_size(ol_section section)
{
    return section.type == OL_S_MOD_INIT_FUNC_POINTERS ? 8
           : section.type == OL_S_INIT_FUNC_OFFSETS    ? 4
                                                       : 0;
}

size_t ol_constructor_count(const ol_image *image)
{
    size_t count = 0;
    OL_EACH (section, image->macho.sections)
        if (entry_size(section) && image->macho.file_type != OL_MH_DYLINKER)
            count += section.range.size / entry_size(section);
    return count;
}

void ol_want_constructors(ol_model *model, const ol_image *image)
{
    OL_EACH (section, image->macho.sections)
        if (entry_size(section))
            ol_want(model->reader, section.range.start + image->slide, section.range.size);
}

ol_addresses ol_constructors(ol_model *model, const ol_image *image, uint64_t address_mask)
{
    ol_addresses functions = {0};
    OL_EACH (section, image->macho.sections) {
        size_t size = entry_size(section);
        if (!size || !section.range.size || image->macho.file_type == OL_MH_DYLINKER)
            continue;
        const uint8_t *bytes =
            ol_read(model->reader, section.range.start + image->slide, section.range.size);
        if (!bytes)
            ol_report(model, section.range.start + image->slide,
                      "the list of constructors of %s cannot be read", image->name);
        for (size_t at = 0; bytes && at + size <= section.range.size; at += size)
            OL_PUSH(model->arena, functions,
                    size == 4 ? image->header + ol_u32(bytes + at)
                              : ol_u64(bytes + at) & address_mask);
    }
    return functions;
}
