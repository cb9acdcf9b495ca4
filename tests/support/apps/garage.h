#include "mini_objc.h"

@protocol Rolling
@end

@protocol Hauling <Rolling>
@end

@protocol Painted
@end

// The library has ivars that the app was compiled without, so the app's subclasses slide.
@interface Vehicle : NSObject <Rolling> {
    int _wheels;
#ifdef GROWN
    double _position[5];
#endif
}
@property(nonatomic) int wheels;
- (void)start;
- (void)honk;
@end
