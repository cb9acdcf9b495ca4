// What dyld has worked out ahead of the runtime. Only the "cache" variant asks; in the others,
// as in a process with no cache, nothing is ever found.
#pragma once

#include "images.h"

#ifdef SHARED_CACHE
enum { USES_SHARED_CACHE = true };
#else
enum { USES_SHARED_CACHE = false };
#endif

void shared_cache_init(void);
bool in_shared_cache(const void *address);

// The names in the cache's relative method lists are offsets from this one.
SEL base_selector(void);

// These know a prebuilt app's too. A class or protocol is found only if its image is loaded.
SEL preoptimized_selector(const char *name);
Class preoptimized_class(const char *name);
struct protocol *preoptimized_protocol(const char *name);

// Each returns null for an image that is not in the cache.
struct header_info *preoptimized_image(const struct mach_header *header);
uintptr_t *preoptimized_image_state(const struct header_info *image);

bool preoptimized_image_is_loaded(uint16_t index);

// True if only the last of a list of lists counts.
bool preattached_categories_are_disabled(void);
