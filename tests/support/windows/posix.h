/* The POSIX calls that the tests use, on Windows. */
#ifndef WH_SUPPORT_WINDOWS_POSIX_H
#define WH_SUPPORT_WINDOWS_POSIX_H

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/chars.h"

#undef PATH_MAX
#define PATH_MAX 4096

/* The C library lacks these, or has them without UTF-8. */
#undef truncate
#define access(path, mode) test_access(path)
#define link(old, new) test_link(old, new)
#define mkdir(path, mode) test_mkdir(path)
#define truncate(path, size) test_truncate(path, size)
#define unlink(path) remove(path)
#define setenv(name, value, replace) test_setenv(name, value)
#define strndup(text, size) wh_string_copy_start(text, size)
#undef rand_r
#define rand_r(seed) test_rand(seed)

int test_access(const char *path);
int test_link(const char *old, const char *new);
int test_mkdir(const char *path);
int test_truncate(const char *path, long long size);
int test_setenv(const char *name, const char *value);
int test_rand(unsigned *seed);

#endif
