#include "protocols.h"

#include "locks.h"
#include "log.h"
#include "map_table.h"
#include "options.h"
#include "shared_cache.h"

extern struct objc_class protocol_class __asm__("_OBJC_CLASS_$_Protocol");
extern struct objc_class incomplete_protocol_class __asm__("_OBJC_CLASS_$___IncompleteProtocol");

static struct map_table *named_protocols SYMBOL("__ZZL9protocolsvE12protocol_map");

static struct protocol *named_protocol(const char *name)
{
    struct protocol *protocol = map_table_get(named_protocols, name);
    return protocol ? protocol : preoptimized_protocol(name);
}

static void read_protocol(struct protocol *protocol, bool from_bundle)
{
    struct protocol *first = named_protocol(protocol->name);
    if (first) {
        if (PrintProtocols && first != protocol)
            inform("PROTOCOLS: protocol at %p is %s  (duplicate of %p)", (void *)protocol,
                   protocol->name, (void *)first);
        return;
    }
    protocol->isa = sign(&protocol_class);
    map_table_set(named_protocols, from_bundle ? strdup(protocol->name) : protocol->name, protocol);
    if (PrintProtocols)
        inform("PROTOCOLS: protocol at %p is %s", (void *)protocol, protocol->name);
}

void read_protocols(const struct header_info *image)
{
    if (!named_protocols)
        named_protocols = map_table_create(&string_keys, 16);
    struct section protocols = image_section(image, "__objc_protolist");
    for (size_t i = 0; i < protocols.count; i++)
        read_protocol(protocols.items[i], image_is_bundle(image));
}

struct protocol *remap_protocol(struct protocol *protocol)
{
    struct protocol *first = named_protocol(protocol->name);
    return first ? first : protocol;
}

void remap_protocol_references(const struct header_info *image)
{
    struct section references = image_section(image, "__objc_protorefs");
    for (size_t i = 0; i < references.count; i++)
        references.items[i] = remap_protocol(references.items[i]);
}

EXPORT struct protocol *objc_getProtocol(const char *name)
{
    lock_runtime();
    struct protocol *protocol = named_protocol(name);
    unlock_runtime();
    return protocol;
}

EXPORT struct protocol **objc_copyProtocolList(unsigned *count_out)
{
    lock_runtime();
    struct protocol **protocols = calloc(named_protocols->count + 1, sizeof *protocols);
    unsigned count = 0;
    for (uint32_t i = 0; i <= named_protocols->last_bucket; i++)
        if (named_protocols->buckets[i].key != MAP_TABLE_NO_KEY)
            protocols[count++] = named_protocols->buckets[i].value;
    unlock_runtime();
    if (count_out)
        *count_out = count;
    return protocols;
}

EXPORT const char *protocol_getName(const struct protocol *protocol)
{
    return protocol ? protocol->name : "nil";
}

EXPORT struct protocol *objc_allocateProtocol(const char *name)
{
    if (objc_getProtocol(name))
        return NULL;
    struct protocol *protocol = calloc(1, sizeof *protocol);
    protocol->isa = sign(&incomplete_protocol_class);
    protocol->name = strdup(name);
    protocol->size = sizeof *protocol;
    return protocol;
}

EXPORT void objc_registerProtocol(struct protocol *protocol)
{
    lock_runtime();
    read_protocol(protocol, false);
    unlock_runtime();
}
