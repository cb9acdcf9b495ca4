#include "drive/catalog.h"

#include "drive/driver.h"
#include "objc/runtime.h"
#include "session.h"

typedef struct ol_file_text {
    size_t module;
    ol_range range;
} file_text;

typedef struct {
    ol_catalog *catalog;
    ol_target *target;
} survey;

bool ol_read_generation_count(ol_model *model, uint64_t *out)
{
    ol_addr count = ol_image_symbol(model, ol_images_of(model)->libobjc,
                                    "objc_debug_realized_class_generation_count");
    return ol_read_u64(model->reader, count, out);
}

static bool has_realized_classes(ol_model *model)
{
    uint64_t count;
    return ol_read_generation_count(model, &count) && count;
}

static void fill(void *context)
{
    const survey *of = context;
    ol_catalog *catalog = of->catalog;
    ol_model *model = ol_model_create(catalog->arena, of->target);
    ol_images *images = ol_images_of(model);
    OL_EACH (image, images->all) {
        image->path = ol_keep_text(catalog->arena, image->path);
        image->name = ol_base_name(image->path);
        ol_module module;
        if (image->module != OL_NO_MODULE && !image->macho.encrypted &&
            of->target->operations->module(of->target, image->module, &module) &&
            ol_is_same_build(module.uuid, image->macho.uuid))
            OL_PUSH(catalog->arena, catalog->texts,
                    {image->module, {image->header, module.constant_size}});
    }
    catalog->runtime = has_realized_classes(model) ? ol_runtime_of(model) : NULL;
    catalog->images = images;
}

static void refill(ol_request *request, ol_catalog *catalog, uint64_t stamp)
{
    ol_arena *arena = ol_lasting_arena(request);
    ol_arena_destroy(catalog->arena);
    *catalog = (ol_catalog){.arena = arena, .stamp = stamp};
    ol_guard(request, arena, fill, &(survey){catalog, request->host->process});
}

static ol_model *borrow(ol_request *request, const ol_catalog *catalog)
{
    ol_model *model = ol_model_of_host(request->arena, request->host);
    model->images = catalog->images;
    model->runtime = catalog->runtime;
    OL_EACH (text, catalog->texts)
        ol_reader_add_constant(model->reader, text.module, text.range);
    return model;
}

ol_model *ol_catalog_model(ol_request *request, ol_catalog *catalog)
{
    uint64_t stamp = OL_DEBUGGER(request, image_stamp);
    if (catalog->images && catalog->stamp == stamp) {
        ol_model *model = borrow(request, catalog);
        if (catalog->runtime || !has_realized_classes(model))
            return model;
    }
    refill(request, catalog, stamp);
    return borrow(request, catalog);
}
