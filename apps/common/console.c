#include "common/console.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "os/clock.h"
#include "os/folder.h"
#include "os/program/process.h"
#include "os/program/signals.h"
#include "whorl/whorl.h"

#define ERASE_LINE "\r\033[K"
#define REDRAW_SECONDS 0.2

static const char full_bar[] = "########################";

static struct {
    const char *label;
    uint64_t first_done;
    double started, drawn;
    bool visible;
} bar;

void console_clear(void)
{
    if (!bar.visible)
        return;
    fputs(ERASE_LINE, stderr);
    bar.visible = false;
}

void console_say(const char *format, ...)
{
    char message[WH_PATH_SIZE + WHORL_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    char *harmless = text_for_terminal(message);
    console_clear();
    fprintf(stderr, "whorl: %s\n", harmless ? harmless : "out of memory");
    free(harmless);
}

void console_note_assumed_ppi(const char *path)
{
    static bool said;
    if (!said)
        console_say("%s: resolution not stated, assuming %d ppi for all such files; --ppi sets it",
                    path, WHORL_PPI);
    said = true;
}

static bool can_redraw(void)
{
    const char *terminal = getenv("TERM");
    return wh_is_terminal(stderr) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void draw_bar(uint64_t done, uint64_t total, double elapsed)
{
    const int width = (int)strlen(full_bar);
    const int filled = (int)((double)done / (double)total * width);
    fprintf(stderr, ERASE_LINE "%s [%-*.*s] %" PRIu64 "/%" PRIu64, bar.label, width, filled,
            full_bar, done, total);
    if (done > bar.first_done) {
        const long left =
            (long)(elapsed * (double)(total - done) / (double)(done - bar.first_done));
        fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
    }
    bar.visible = true;
}

void console_show_progress(const char *label, uint64_t done, uint64_t total)
{
    const double now = wh_steady_seconds();
    if (done >= total) {
        bar.label = NULL;
        console_clear();
    } else if (label != bar.label) {
        bar.label = label;
        bar.first_done = done;
        bar.started = bar.drawn = now;
    } else if (now - bar.drawn >= REDRAW_SECONDS) {
        bar.drawn = now;
        if (can_redraw())
            draw_bar(done, total, now - bar.started);
    }
}

static bool report_progress(void *label, uint64_t done, uint64_t total)
{
    console_show_progress(label, done, total);
    return true;
}

whorl_progress console_progress(const char *label)
{
    return (whorl_progress){.report = report_progress, .user = (void *)label};
}

static bool report_or_stop(void *label, uint64_t done, uint64_t total)
{
    console_show_progress(label, done, total);
    return !wh_was_interrupted();
}

whorl_progress interruptible_progress(const char *label)
{
    return (whorl_progress){report_or_stop, (void *)label};
}
