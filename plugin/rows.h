// How every command shows a +load, a class and the launch phase.
#pragma once

#include "analysis/attachments.h"
#include "analysis/class_state.h"
#include "analysis/schedule.h"
#include "command.h"

// These write the members of an object that the caller has begun.
void ol_json_load_members(ol_request *request, const ol_load *load, ol_json *json);
void ol_json_class_members(ol_request *request, const ol_class *cls, ol_json *json);
// "file" and "line", where there is debug info.
void ol_json_source_members(ol_request *request, ol_addr code, ol_json *json);

void ol_json_load(ol_request *request, const char *key, const ol_load *load, ol_json *json);
void ol_json_category(ol_request *request, const ol_category *category, ol_category_state state,
                      ol_json *json);

ol_style ol_load_style(ol_load_state state);
ol_style ol_class_style(ol_class_state state);

// "main.m:7", or NULL without debug info.
const char *ol_source_text(ol_request *request, ol_addr code);

static inline const char *ol_image_name(const ol_image *image)
{
    return image ? image->name : NULL;
}

ol_phase ol_phase_of(ol_request *request);
// "objc4-841.13 arm64, running +load methods of app (thread 1)".
void ol_print_headline(ol_request *request, ol_text *out);
