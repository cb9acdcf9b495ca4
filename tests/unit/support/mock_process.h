// A process made from a description of its images and its stack, for what the sandbox cannot be.
#pragma once

#include "objc/runtime.h"

enum { MOCK_IMAGE_SIZE = 0x4000, MOCK_LINK_COUNT = 3, MOCK_SLOT_COUNT = 4 };
// Offsets in every image. Each has one constructor, one non-lazy class and one selector reference,
// and nothing from MOCK_FREE on.
enum { MOCK_SELECTOR_REFERENCE = 0x810, MOCK_CONSTRUCTOR = 0x900, MOCK_FREE = 0x3000 };
#define MOCK_HEADER(image) (0x100000000U + (ol_addr)(image) * MOCK_IMAGE_SIZE)

typedef struct {
    const char *path;
    uint8_t file_type; // 0 for a dylib
    bool is_x86;
    unsigned release;
    ol_dependency links[MOCK_LINK_COUNT];
} mock_image;

typedef struct {
    size_t image;
    const char *function;
    uint64_t slots[MOCK_SLOT_COUNT];
} mock_frame;

typedef struct {
    const mock_image *images;
    size_t image_count;
    const mock_frame *frames; // of every thread, innermost first
    size_t frame_count, thread_count;
    const char *marker; // the symbol that tells libobjc's generation
} mock_process;

ol_model *mock_model(mock_process process);
// Where the test may write to the latest one's images, before the model has read there.
uint8_t *mock_bytes(ol_addr address);
