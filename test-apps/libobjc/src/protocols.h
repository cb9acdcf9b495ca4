// Every image carries its own copy of each protocol that it uses; the first one read stands for
// them all. All of this needs the runtime lock.
#pragma once

#include "images.h"

void read_protocols(const struct header_info *image);
void remap_protocol_references(const struct header_info *image);
struct protocol *remap_protocol(struct protocol *protocol);
