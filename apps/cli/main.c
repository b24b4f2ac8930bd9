#include "cli/program.h"

int main(int argc, char **argv)
{
    keep_freed_memory();
    return run_program(argc, argv, NULL);
}
