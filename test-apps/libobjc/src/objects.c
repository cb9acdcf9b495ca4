#include "objects.h"

#include "api.h"
#include "class.h"
#include "locks.h"
#include "messages.h"
#include "options.h"
#include "tagged.h"

// The retain count takes the top byte, so an isa has room for only half of a signature.
#define ISA_CLASS_AND_SIGNATURE (ISA_CLASS_MASK | (SIGNATURE_BITS & (ISA_HAS_SIDE_COUNT - 1)))

EXPORT Class object_getClass(id object)
{
    if (!object)
        return NULL;
    return is_tagged(object) ? tagged_class(object) : (Class)(object->isa & ISA_CLASS_MASK);
}

EXPORT const char *object_getClassName(id object)
{
    return class_getName(object_getClass(object));
}

EXPORT size_t class_getInstanceSize(Class cls)
{
    return cls ? round_up(class_ro(cls)->instance_size, sizeof(void *)) : 0;
}

EXPORT id class_createInstance(Class cls, size_t extra_bytes)
{
    if (!cls)
        return NULL;
    id object = calloc(1, class_getInstanceSize(cls) + extra_bytes);
    object->isa = sign(cls).bits & ISA_CLASS_AND_SIGNATURE;
    if (!DisableNonpointerIsa && !(cls->cache_flags & CACHE_REQUIRES_RAW_ISA))
        object->isa |= ISA_MAGIC_VALUE | 1UL << ISA_COUNT_SHIFT;
    return object;
}

// The compiler writes .cxx_destruct to release a class's own ivars under ARC.
static void destroy_ivars(id object, Class cls)
{
    lock_runtime();
    Method method = class_own_method(cls, SELECTOR(".cxx_destruct"));
    IMP destroy = method ? method_imp(method) : NULL;
    unlock_runtime();
    if (destroy)
        ((void (*)(id))destroy)(object);
}

EXPORT id object_dispose(id object)
{
    for (Class cls = object_getClass(object); cls; cls = class_super(cls))
        if (class_ro(cls)->flags & RO_HAS_CXX_STRUCTORS)
            destroy_ivars(object, cls);
    free(object);
    return NULL;
}
