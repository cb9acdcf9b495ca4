#include "analysis/marks.h"

#include "analysis/pulling.h"

static bool is_scheduled(const ol_class *cls)
{
    return cls->rw_flags & OL_RW_LOADED;
}

// The classes that a subclass in another image may have got scheduled, ahead of their own image.
static ol_map find_pulled(ol_model *model, const ol_loads *loads, size_t image_count)
{
    ol_map pulled = {0};
    for (size_t i = 0; i < image_count; i++) {
        ol_class_list scheduled = {0};
        OL_EACH (listed, loads->nonlazy_classes[i])
            if (is_scheduled(listed))
                OL_PUSH(model->arena, scheduled, listed);
        ol_add_pulled(model->arena, scheduled, &pulled);
    }
    return pulled;
}

static ol_mark mark_of(const ol_loads *loads, size_t image, const ol_map *pulled)
{
    ol_mark mark = OL_MARK_NONE;
    OL_EACH (cls, loads->nonlazy_classes[image]) {
        if (cls->fault || cls->is_disabled)
            continue;
        if (!is_scheduled(cls))
            return OL_MARK_NOT_REACHED;
        if (!ol_map_get(pulled, cls->address))
            mark = OL_MARK_REACHED;
    }
    // Scheduling a category realizes its class.
    OL_EACH (category, loads->nonlazy_categories[image]) {
        const ol_class *cls = category->cls;
        if (cls && !cls->fault && !cls->is_disabled && !cls->is_stub && !ol_class_is_realized(cls))
            return OL_MARK_NOT_REACHED;
    }
    return mark;
}

ol_mark *ol_find_marks(ol_model *model, const ol_loads *loads, ol_load_list listed)
{
    size_t count = ol_images_of(model)->all.count;
    ol_mark *marks = ol_alloc(model->arena, count, sizeof *marks);
    ol_map pulled = find_pulled(model, loads, count);
    for (size_t i = 0; i < count; i++)
        marks[i] = mark_of(loads, i, &pulled);
    OL_EACH (load, listed)
        if (load->category && marks[load->image->index] == OL_MARK_NONE)
            marks[load->image->index] = OL_MARK_REACHED;
    return marks;
}
