#include "garage.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

void report_classes(void);

@interface Truck : Vehicle <Hauling> {
    char _axles;
    struct {
        float width, height;
    } _bed;
    Vehicle *_towed;
}
@property(nonatomic, readonly) long payload;
@property(class, nonatomic, readonly) int fleetSize;
@end

@implementation Truck
+ (int)fleetSize
{
    return 3;
}
- (void)start
{
    TRACE();
}
- (void)honk
{
    TRACE();
}
- (void)loadCargo:(id)cargo count:(int)count
{
    TRACE();
}
@end

@interface Truck (Loud) <Painted>
@property(nonatomic, readonly) int decibels;
@end

@implementation Truck (Loud)
+ (void)recall
{
    TRACE();
}
- (int)decibels
{
    return 120;
}
- (void)honk
{
    TRACE();
}
@end

@implementation Truck (Logged)
- (void)logged_start
{
    TRACE();
}
@end

@implementation Vehicle (Paint)
+ (void)load
{
    TRACE();
}
- (void)paint
{
    TRACE();
}
@end

@interface Trailer : Truck {
    short _hitch;
}
@end

@implementation Trailer
@end

// Wider than a narrow terminal.
@interface ArticulatedRefrigeratedSemiTrailerWithTelescopicLoadingRampController : Trailer
@end

@implementation ArticulatedRefrigeratedSemiTrailerWithTelescopicLoadingRampController
+ (void)initialize
{
    TRACE();
}
@end

static void wash(void)
{
    TRACE();
}

void untouched(void)
{
    TRACE();
}

void realized(void)
{
    TRACE();
}

void reported(void)
{
    TRACE();
}

int main(void)
{
    untouched();
    Class truck = objc_getClass("Truck");
    realized();
    method_exchangeImplementations(class_getInstanceMethod(truck, @selector(start)),
                                   class_getInstanceMethod(truck, @selector(logged_start)));
    class_addMethod(truck, sel_registerName("wash"), wash, "v@:");
    class_addProperty(truck, "plate", &(objc_property_attribute_t){"T", "*"}, 1);
    Protocol *insured = objc_allocateProtocol("Insured");
    objc_registerProtocol(insured);
    class_addProtocol(truck, insured);

    Class kit = objc_allocateClassPair(truck, "KitCar", 0);
    class_addIvar(kit, "parts", 8, 3, "q");
    class_addMethod(kit, @selector(honk), wash, "v@:");
    objc_registerClassPair(kit);
    report_classes();
    printf("instance|%p\n", [truck new]);
    reported();
    return 0;
}
