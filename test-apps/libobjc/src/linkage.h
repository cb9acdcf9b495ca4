// How a definition appears in the symbol table, which is all that a debugger knows of it.
#pragma once

// Part of libobjc's public interface. Everything else is hidden.
#define EXPORT __attribute__((visibility("default"), noinline))
#define EXPORT_DATA __attribute__((visibility("default")))

// Gives a definition the Mach-O name that it has in objc4, often a mangled C++ one. `used` stops
// the optimizer from shrinking or merging a variable, and from dropping a function's arguments.
#define SYMBOL(name) __asm__(name) __attribute__((used))

// The same for a declaration in a header, which the optimizer already has to respect.
#define SYMBOL_OF(name) __asm__(name)

// A function that debuggers break on or look for in a backtrace.
#define FRAME __attribute__((noinline, disable_tail_calls))

// A function that Apple's build inlines, so that debuggers must not come to rely on it.
#define INLINED static inline __attribute__((always_inline))
