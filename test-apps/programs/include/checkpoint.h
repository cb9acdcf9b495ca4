/* Lets a program say where it is, so that a debugger's stops can be matched with the lines of the
 * runtime's log. Link programs.checkpoint.LIBRARY. */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "mini_system.h"

/* The function to break on. Prints "checkpoint: LABEL", and " (loading)" inside a +load. */
void checkpoint(const char *label);
/* Reaches the checkpoint on a new thread while this one waits. */
void checkpoint_on_thread(const char *label);

/* The first statement of every +load. */
#define LOAD_BEGAN() load_began(__builtin_return_address(0))
void load_began(void *return_address);

/* Guards every dlopen. Prints "opening: PATH", or refuses after $DLOPEN_LIMIT calls. */
int may_open(const char *path);

/* These do nothing if the class is not there. */
void look_up_class(const char *name);
void message_class(const char *name);
/* Prints "made: NAME SUPERCLASS ADDRESS". */
void make_class(const char *name, const char *superclass_name);

#endif
