/* Usage: write-manual MAN_PAGE COMPLETION */
#include <stdbool.h>
#include <stdlib.h>

#include "manual/manual.h"

static bool write_file(const char *path, void (*write)(FILE *stream))
{
    FILE *stream = fopen(path, "w");
    if (stream)
        write(stream);
    const bool written = stream && !ferror(stream) && fclose(stream) == 0;
    if (!written)
        perror(path);
    return written;
}

int main(int argc, char **argv)
{
    const bool written =
        argc == 3 && write_file(argv[1], write_man_page) && write_file(argv[2], write_completion);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
