#include "files/fixups.h"

#include "files/chains.h"
#include "files/opcodes.h"

const char *ol_walk_fixups(const ol_fixup_walk *walk)
{
    return walk->binary->macho.chained_fixups.size ? ol_walk_chains(walk) : ol_walk_opcodes(walk);
}
