// The functions behind synthesized property accessors. The sandbox switches threads only where
// one blocks, so the atomic forms need no lock.
#include "api.h"
#include "messages.h"

static id *ivar_at(id self, ptrdiff_t offset)
{
    return (id *)((char *)self + offset);
}

static void store_retained(id self, ptrdiff_t offset, id value)
{
    id old = *ivar_at(self, offset);
    *ivar_at(self, offset) = value;
    objc_release(old);
}

EXPORT id objc_getProperty(id self, SEL getter, ptrdiff_t offset, bool atomic)
{
    (void)getter;
    id value = *ivar_at(self, offset);
    return atomic ? objc_autorelease(objc_retain(value)) : value;
}

EXPORT void objc_setProperty_nonatomic(id self, SEL setter, id value, ptrdiff_t offset)
{
    (void)setter;
    store_retained(self, offset, objc_retain(value));
}

EXPORT void objc_setProperty_atomic(id self, SEL setter, id value, ptrdiff_t offset)
{
    objc_setProperty_nonatomic(self, setter, value, offset);
}

EXPORT void objc_setProperty_nonatomic_copy(id self, SEL setter, id value, ptrdiff_t offset)
{
    (void)setter;
    store_retained(self, offset, send_with(value, SELECTOR("copyWithZone:"), NULL));
}

EXPORT void objc_setProperty_atomic_copy(id self, SEL setter, id value, ptrdiff_t offset)
{
    objc_setProperty_nonatomic_copy(self, setter, value, offset);
}

EXPORT void objc_copyStruct(void *to, const void *from, ptrdiff_t size)
{
    memmove(to, from, size);
}
