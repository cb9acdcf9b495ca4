#include "checks/findings.h"

const ol_finding_type ol_finding_types[] = {
    [OL_SWIFT_CLASS_LOAD] = {"swift-class-load", true},
    [OL_USED_BEFORE_LOAD] = {"used-before-load", true},
    [OL_SWIZZLE_UNDONE] = {"swizzle-undone", true},
    [OL_LOAD_REPEATED] = {"load-repeated", true},
    [OL_DUPLICATE_CLASS] = {"duplicate-class", true},
    [OL_DUPLICATE_CATEGORY] = {"duplicate-category", true},
    [OL_METHOD_REPLACED] = {"method-replaced", false},
    [OL_SWIZZLED_TWICE] = {"swizzled-twice", false},
    [OL_LOAD_DEFERRED] = {"load-deferred", false},
    [OL_LOAD_NEVER_RUNS] = {"load-skipped", false},
};

void ol_add_finding(ol_findings *findings, ol_finding finding)
{
    ol_arena *arena = findings->model->arena;
    if (!ol_map_add_named(arena, &findings->seen,
                          ol_format(arena, "%d %s", finding.kind, finding.subject)))
        return;
    ol_strings images = {0};
    ol_map named = {0};
    OL_EACH (image, finding.images)
        if (image && ol_map_add_named(arena, &named, image))
            OL_PUSH(arena, images, image);
    finding.images = images;
    OL_PUSH(arena, findings->all, finding);
}
