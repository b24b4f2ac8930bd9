#include "os/windows/system.h"

#include <io.h>
#include <stdlib.h>

#include "os/child.h"

enum {
    PIPE_SIZE = 1 << 20,
    AWAIT_MILLISECONDS = 1000,
    LONGEST_COMMAND = 32768, /* and the longest PATH */
};

typedef struct launch {
    wchar_t folders[LONGEST_COMMAND], command[LONGEST_COMMAND], program[WH_PATH_SIZE];
} launch;

/* On the PATH alone. CreateProcess would look in the current folder too, which may hold evidence.
 */
static bool find_program(const char *name, launch *plan)
{
    wchar_t wide[WH_PATH_SIZE];
    const DWORD listed = GetEnvironmentVariableW(L"PATH", plan->folders, LONGEST_COMMAND);
    const DWORD length =
        listed && listed < LONGEST_COMMAND && wh_widen(name, wide, WH_PATH_SIZE)
            ? SearchPathW(plan->folders, wide, L".exe", WH_PATH_SIZE, plan->program, NULL)
            : 0;
    return (length && length < WH_PATH_SIZE) || wh_failed(ENOENT);
}

/* As the child's C library will take it apart: backslashes are doubled only before a quote. */
static void write_quoted(wh_writer *out, const char *argument)
{
    wh_write_text(out, "\"");
    for (const char *at = argument; *at; at++) {
        const char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0')
            wh_write_text(out, "\\");
        wh_write_bytes(out, at, 1);
    }
    wh_write_text(out, "\" ");
}

static bool spell_command(const char *const *arguments, launch *plan)
{
    wh_writer line = {0};
    for (; *arguments; arguments++)
        write_quoted(&line, *arguments);
    wh_write_bytes(&line, "", 1);
    const bool spelt = line.failed
                           ? wh_failed(ENOMEM)
                           : wh_widen((const char *)line.data, plan->command, LONGEST_COMMAND);
    wh_writer_discard(&line);
    return spelt;
}

/* It inherits these three alone, or it would hold the pipes of other threads' children. Having a
 * console of its own, it is not sent this program's Ctrl+C. */
static HANDLE spawn(launch *plan, HANDLE streams[3])
{
    union {
        void *aligned;
        char bytes[256];
    } room;
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = streams[0],
                             .hStdOutput = streams[1],
                             .hStdError = streams[2]},
                            (void *)&room};
    if (!wh_succeeded(
            InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &(SIZE_T){sizeof room})))
        return NULL;
    for (int i = 0; i < 3; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    PROCESS_INFORMATION made = {0};
    wh_succeeded(UpdateProcThreadAttribute(start.lpAttributeList, 0,
                                           PROC_THREAD_ATTRIBUTE_HANDLE_LIST, (void *)streams,
                                           3 * sizeof *streams, NULL, NULL) &&
                 CreateProcessW(plan->program, plan->command, NULL, NULL, TRUE,
                                EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW, NULL, NULL,
                                &start.StartupInfo, &made));
    DeleteProcThreadAttributeList(start.lpAttributeList);
    wh_close(made.hThread);
    return made.hProcess;
}

/* Complaints are read only at the end, so they go to a file: a full pipe would stall the child. */
static bool start(launch *plan, wh_child *child)
{
    HANDLE nothing = wh_open("NUL", (wh_opening){.access = GENERIC_READ});
    HANDLE complaints = nothing ? wh_open_nameless() : NULL;
    HANDLE read_end, write_end = NULL;
    FILE *output = complaints && wh_succeeded(CreatePipe(&read_end, &write_end, NULL, PIPE_SIZE))
                       ? wh_stream_on(read_end, "rb")
                       : NULL;
    HANDLE process = output ? spawn(plan, (HANDLE[]){nothing, write_end, complaints}) : NULL;
    const int cause = errno;
    wh_close(nothing);
    wh_close(write_end);
    if (process) {
        *child = (wh_child){(intptr_t)process, output, (intptr_t)complaints};
        return true;
    }
    if (output)
        fclose(output);
    wh_close(complaints);
    return wh_failed(cause);
}

whorl_status wh_child_start(const char *const *arguments, wh_child *child, whorl_error *error)
{
    *child = (wh_child){0};
    launch *plan = malloc(sizeof *plan);
    if (!plan)
        return wh_fail_memory(error);
    const bool started =
        find_program(arguments[0], plan) && spell_command(arguments, plan) && start(plan, child);
    const whorl_status status = started ? WHORL_OK : wh_fail_system(error, arguments[0], "run");
    free(plan);
    return status;
}

wh_child_outcome wh_child_wait(wh_child *child)
{
    HANDLE process = (HANDLE)child->id, complaints = (HANDLE)child->complaints;
    fclose(child->output);
    WaitForSingleObject(process, INFINITE);
    DWORD status = EXIT_FAILURE, size = 0;
    GetExitCodeProcess(process, &status);
    wh_child_outcome outcome = {.succeeded = status == 0,
                                .never_ran = status == STATUS_DLL_NOT_FOUND};
    ReadFile(complaints, outcome.complaint, sizeof outcome.complaint - 1, &size, &(OVERLAPPED){0});
    char *end = outcome.complaint;
    for (DWORD i = 0; i < size; i++)
        if (outcome.complaint[i] != '\r')
            *end++ = outcome.complaint[i];
    *end = '\0';
    wh_close(complaints);
    wh_close(process);
    *child = (wh_child){0};
    return outcome;
}

void wh_child_stop(wh_child *child)
{
    if (!child->id)
        return;
    TerminateProcess((HANDLE)child->id, EXIT_FAILURE);
    wh_child_wait(child);
}

/* An unnamed pipe cannot be waited on. */
bool wh_child_await_output(const wh_child *child)
{
    HANDLE pipe = (HANDLE)_get_osfhandle(_fileno(child->output));
    for (const ULONGLONG end = GetTickCount64() + AWAIT_MILLISECONDS; GetTickCount64() < end;
         Sleep(1)) {
        DWORD ready;
        if (!PeekNamedPipe(pipe, NULL, 0, NULL, &ready, NULL) || ready)
            return true;
    }
    return false;
}
