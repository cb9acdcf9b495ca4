// --image, --all and GLOB, for images that may not be mapped yet.
#pragma once

#include "command.h"
#include "patterns.h"

typedef struct {
    ol_strings images;
    bool has_system;
    const char *glob; // NULL if there is none
} ol_scope;

// Its strings are copied into `arena`.
ol_scope ol_scope_of(ol_request *request, ol_arena *arena, const char *glob);

// A NULL image is that of a class made at run time.
bool ol_scope_has_image(const ol_scope *scope, ol_arena *arena, const ol_image *image);
bool ol_scope_has_load(const ol_scope *scope, ol_model *model, const ol_load *load);

// Spares the schedule the system images that are out of scope.
void ol_focus_on_scope(const ol_scope *scope, ol_model *model);

// " matching 'AB*' in libShelf", and the like, or "".
const char *ol_describe_scope(ol_arena *arena, const ol_scope *scope);
