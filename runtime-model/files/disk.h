// The host's file system.
#pragma once

#include "files/cursor.h"

// Maps a regular file for as long as the arena. Returns NULL, or what is wrong as a predicate:
// "is empty".
const char *ol_map_file(ol_arena *arena, const char *path, ol_span *out);

// Absolute and without symlinks. NULL, with errno set, if there is nothing at `path`.
const char *ol_real_path(ol_arena *arena, const char *path);
bool ol_is_directory(const char *path);
bool ol_is_file(const char *path);

// Of an absolute path, with no slash at the end, so "" for what is in the root.
const char *ol_directory_of(ol_arena *arena, const char *path);

// For part of a mapped file that is not needed for now. It stays readable.
void ol_release_pages(ol_span mapped);
