#include "os/windows/system.h"

#include "base/numeric.h"
#include "os/installation.h"

static const struct {
    const char *part, *remedy;
} REMEDIES[] = {
    {"cuda", "use Whorl on Linux"},
    {"opencl", "use Whorl on Linux"},
    {"mpi", "use Whorl on Linux"},
    {"heif", "put libheif's heif-convert.exe on the PATH"},
    {"pdf", "put Poppler's programs on the PATH"},
    {"ffmpeg", "put ffmpeg.exe on the PATH"},
    {"faces", "keep the folder opencv4 beside whorl.exe and whorl.dll"},
};

/* The one that holds this code, which may be a DLL's. */
bool wh_data_folder(size_t number, char folder[WH_PATH_SIZE])
{
    HMODULE module;
    wchar_t file[WH_PATH_SIZE];
    const DWORD by_address =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    if (number > 0 || !GetModuleHandleExW(by_address, (const void *)REMEDIES, &module) ||
        !GetModuleFileNameW(module, file, WH_PATH_SIZE) || !wh_narrow_path(file, folder))
        return false;
    folder[wh_file_name(folder) - folder - 1] = '\0';
    return true;
}

const char *wh_remedy(const char *part, const char *on_debian)
{
    for (size_t i = 0; i < WH_COUNT(REMEDIES); i++)
        if (strcmp(REMEDIES[i].part, part) == 0)
            return REMEDIES[i].remedy;
    return on_debian;
}
