#include "objc/headers.h"

enum { TABLE_HEADER_SIZE = 8, OPT_HEADER_RO = 12, OPT_HEADER_RW = 24 };

// The shared cache keeps its images' header_info in one table, and their links in a writable one.
typedef struct {
    ol_range entries;
    uint32_t entry_size;
    ol_addr links;
} cache_tables;

static cache_tables find_cache_tables(ol_model *model)
{
    uint64_t ro, rw;
    if (!ol_runtime_variable(model, "_ZL13headerInfoROs", 8, &ro) ||
        !ol_runtime_variable(model, "objc_debug_headerInfoRWs", 8, &rw)) {
        ol_addr opt = ol_image_section(model->runtime->image, "__objc_opt_ro").start;
        const uint8_t *bytes = ol_read(model->reader, opt, OPT_HEADER_RW + 4);
        ro = bytes && ol_u32(bytes + OPT_HEADER_RO) ? ol_relative(opt, bytes + OPT_HEADER_RO) : 0;
        rw = ro ? ol_relative(opt, bytes + OPT_HEADER_RW) : 0;
    }
    const uint8_t *header = ol_read(model->reader, ro, TABLE_HEADER_SIZE);
    if (!header || !ol_u32(header + 4) || ol_u32(header) > UINT16_MAX ||
        ol_u32(header + 4) > UINT8_MAX)
        return (cache_tables){0};
    cache_tables tables = {{ro + TABLE_HEADER_SIZE, (uint64_t)ol_u32(header) * ol_u32(header + 4)},
                           ol_u32(header + 4),
                           rw + TABLE_HEADER_SIZE};
    ol_want(model->reader, tables.entries.start, tables.entries.size);
    ol_want(model->reader, tables.links, ol_u32(header) * sizeof(uint64_t));
    return tables;
}

ol_headers ol_read_headers(ol_model *model)
{
    ol_headers headers = {0};
    uint64_t next;
    if (!ol_runtime_variable(model, "FirstHeader", 8, &next))
        return headers;
    cache_tables cache = find_cache_tables(model);
    bool *seen = ol_alloc(model->arena, ol_images_of(model)->all.count, sizeof *seen);
    while (next) {
        ol_addr info = next;
        uint64_t offset;
        ol_addr link =
            ol_range_holds(cache.entries, info)
                ? cache.links + (info - cache.entries.start) / cache.entry_size * sizeof(uint64_t)
                : info + model->runtime->generation->header_rw;
        ol_image *image =
            ol_read_u64(model->reader, info, &offset) ? ol_image_at(model, info + offset) : NULL;
        if (!image || image->header != info + offset || seen[image->index] ||
            !ol_read_u64(model->reader, link, &next)) {
            ol_report(model, info,
                      "the runtime's list of images cannot be followed: it is damaged or has a "
                      "layout that is not known");
            return (ol_headers){0};
        }
        seen[image->index] = true;
        OL_PUSH(model->arena, headers.images, image);
        next = ol_strip(model->runtime, next) & ~3ULL;
    }
    headers.known = true;
    return headers;
}

uint32_t ol_image_objc_flags(ol_model *model, const ol_image *image)
{
    ol_range info = ol_image_section(image, "__objc_imageinfo");
    uint32_t flags = 0;
    if (info.size)
        ol_read_u32(model->reader, info.start + 4, &flags);
    return flags;
}
