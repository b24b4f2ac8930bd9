#include <stdlib.h>

#include "cli/program.h"
#include "os/program/process.h"

int main(int argc, char **argv)
{
    if (!wh_program_start(&argc, &argv))
        return EXIT_FAILURE;
    keep_freed_memory();
    return run_program(argc, argv, NULL);
}
