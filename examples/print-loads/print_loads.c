// Prints a program's +load methods in the order that they will run: print-loads MyApp.app
#include <objcload/analysis/schedule.h>
#include <objcload/files/files.h>

#include <stdio.h>

static ol_arena *arena; // owns all that the model allocates

static void print_loads(void *path)
{
    ol_model *model = ol_model_of_path(arena, path, (ol_architecture){0}, (ol_strings){0});
    OL_EACH (load, ol_schedule_of(model)->order)
        printf("%s\t%s\n", load->name, load->image->name);
    OL_EACH (problem, model->problems)
        fprintf(stderr, "problem: %s\n", problem.message);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: print-loads PATH\n", stderr);
        return 2;
    }
    arena = ol_arena_create();
    const char *error = arena ? ol_try(arena, print_loads, argv[1]) : "out of memory";
    if (error)
        fprintf(stderr, "print-loads: %s\n", error);
    ol_arena_destroy(arena);
    return error ? 2 : 0;
}
