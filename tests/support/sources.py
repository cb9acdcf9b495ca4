"""Pieces of small test programs."""

MAIN = "\nint main(void) { return 0; }\n"
# Link flags that leave undefined symbols to be found at run time.
DYNAMIC_LOOKUP = ["-Wl,-undefined,dynamic_lookup"]


def loading_class(name, superclass="NSObject"):
    """The source of a class that has a +load."""
    return f"""
        @interface {name} : {superclass} @end
        @implementation {name} + (void)load {{}} @end
    """


def declared(name):
    return f"@interface {name} : NSObject @end\n"
