#include "os/windows/system.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>
#include <timeapi.h>

#include "os/installation.h"
#include "os/program/process.h"

enum {
    MOST_STREAMS = 2048 /* that the C library allows */
};

static UINT usual_code_page;

/* The console outlives the program. */
static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(usual_code_page);
}

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void prepare_streams(void)
{
    FILE *const streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < ARRAYSIZE(streams); i++)
        _setmode(_fileno(streams[i]), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0); /* it is buffered unless it is the console */

    DWORD mode;
    if (GetConsoleMode(handle_of(stderr), &mode))
        SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    usual_code_page = GetConsoleOutputCP();
    if ((wh_is_terminal(stdout) || wh_is_terminal(stderr)) && usual_code_page != CP_UTF8 &&
        SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    wh_set_variable("OPENSSL_WIN32_UTF8", "1"); /* for a password that is typed */
}

bool wh_program_start(int *count, char ***arguments)
{
    prepare_streams();
    timeBeginPeriod(1); /* or each short wait for a lock would last 16 ms */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = wide ? (char **)calloc((size_t)*count + 1, sizeof **arguments) : NULL;
    bool converted = *arguments;
    for (int i = 0; converted && i < *count; i++)
        converted = ((*arguments)[i] = wh_narrow_copy(wide[i]));
    LocalFree((void *)wide);
    return converted;
}

/* isatty would say so of NUL too. */
bool wh_is_terminal(FILE *stream)
{
    return GetConsoleMode(handle_of(stream), &(DWORD){0});
}

void wh_set_variable(const char *name, const char *value)
{
    wchar_t wide_name[WH_MAX_NAME], wide_value[WH_PATH_SIZE];
    if (wh_widen(name, wide_name, WH_MAX_NAME) && wh_widen(value, wide_value, WH_PATH_SIZE))
        SetEnvironmentVariableW(wide_name, wide_value);
}

void wh_allow_many_files(void)
{
    _setmaxstdio(MOST_STREAMS);
}

bool wh_has_program_beside(const char *name)
{
    char folder[WH_PATH_SIZE], path[WH_PATH_SIZE];
    return wh_data_folder(0, folder) &&
           snprintf(path, sizeof path, "%s/%s.exe", folder, name) < WH_PATH_SIZE &&
           wh_is_regular_file(path);
}

bool wh_secret_bytes(void *bytes, size_t size)
{
    return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0 ||
           wh_failed(EIO);
}
