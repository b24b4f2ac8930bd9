/* Compressed video, which the ffmpeg program turns into Y4M. */
#include <string.h>

#include "base/numeric.h"
#include "formats/video/video.h"
#include "os/folder.h"

#define RESTART_KEY "whorl_start"

/* The format is whichever is nearest to the video's own, so that its luma passes unchanged. ffmpeg
 * starts its filters anew when the frames change shape. The other two filters report each start on
 * standard error, in words that do not depend on its version. */
static const char FILTERS[] = "format=gray|yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p,"
                              "metadata=add:key=" RESTART_KEY ":value=1:enable='eq(n,0)',"
                              "metadata=print:key=" RESTART_KEY ":file='pipe\\:2':direct=1";

/* The first line of a report, and what ffmpeg calls an error in a sound webcam recording. */
static const char *const HARMLESS[] = {" pts_time:", "unable to decode APP fields",
                                       "Last message repeated"};

/* A line of ffmpeg's, less its "[h264 @ 0x55d0]" or the file's name. */
static const char *without_prefix(char *message, const char *path)
{
    char *named = strstr(message, "file:");
    named = named ? named + strlen("file:") : NULL;
    if (named && strncmp(named, path, strlen(path)) == 0)
        message = named + strlen(path);
    while (*message == '[' && strstr(message, "] "))
        message = strstr(message, "] ") + 2;
    message += strspn(message, ": ");
    return *message ? message : "it stopped without saying why";
}

static whorl_status fail_without_ffmpeg(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_IO,
                   "only Y4M and raw frames can be read without ffmpeg, which is not on the PATH");
}

static bool is_harmless(const char *line)
{
    for (size_t i = 0; i < WH_COUNT(HARMLESS); i++)
        if (strstr(line, HARMLESS[i]))
            return true;
    return *line == '\0';
}

/* Notes what is merely odd, and returns the first line that is worse, or an empty one. */
static char *first_error(whorl_video *video, char *line)
{
    int starts = 0;
    bool unfinished = false;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (strstr(line, RESTART_KEY "="))
            starts++;
        else if (video->open_ended && strstr(line, "File ended prematurely"))
            unfinished = true;
        else if (!is_harmless(line))
            return line;
    }
    video->note = wh_note(
        "%s%s%s",
        starts > 1 ? "its frames change size or format, and are scaled to the first one's" : "",
        starts > 1 && unfinished ? "; " : "",
        unfinished ? "the recording was not finished, and is read to its last whole frame" : "");
    /* Many reports can fill the buffer, and the last is then cut anywhere. */
    return starts > 1 ? line + strlen(line) : line;
}

/* ffmpeg ends in success on some files that are cut short, but it does complain of them. */
static whorl_status await_decoder(whorl_video *video, whorl_status fault, whorl_error *error)
{
    wh_child_outcome outcome = wh_child_wait(&video->decoder);
    video->stream = NULL;
    char *message = first_error(video, outcome.complaint);
    if (outcome.succeeded && !*message)
        return WHORL_OK;
    if (outcome.never_ran && !*message)
        return fail_without_ffmpeg(error);
    return wh_fail(error, fault, "%s (ffmpeg: %s)",
                   fault == WHORL_ERR_FORMAT ? "is not a video, or is damaged"
                                             : "is damaged or cut short",
                   without_prefix(message, video->path));
}

static whorl_status read_decoded(whorl_video *video, whorl_error *error)
{
    const whorl_status status = wh_video_read_y4m(video, error);
    if (feof(video->stream))
        WH_TRY(await_decoder(video, WHORL_ERR_DAMAGED, error));
    return status;
}

/* None of these refers to other files: MP4 can, but ffmpeg follows that only if asked. */
#define SELF_CONTAINED "mov,matroska,avi,ogg,mpegts,mpeg,flv,asf,gif,h264,hevc,mjpeg,ivf"

whorl_status wh_video_begin_ffmpeg(whorl_video *video, bool untrusted, whorl_error *error)
{
    /* The prefix keeps a name from being taken for a flag or for another protocol. */
    char input[sizeof "file:" + WH_PATH_SIZE];
    snprintf(input, sizeof input, "file:%s", video->path);
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", "-xerror",
        "-protocol_whitelist", "file",
        untrusted ? "-format_whitelist" : "-protocol_whitelist", untrusted ? SELF_CONTAINED : "file",
        /* Even time stamps keep any version from dropping or repeating frames. */
        "-r", "1", "-i", input,
        "-map", "0:V:0", "-vf", FILTERS,
        "-f", "yuv4mpegpipe", "pipe:1", NULL,
    };
    /* clang-format on */
    const whorl_status started = wh_child_start(arguments, &video->decoder, error);
    if (started == WHORL_ERR_NOT_FOUND)
        return fail_without_ffmpeg(error);
    WH_TRY(started);
    video->stream = video->decoder.output;
    if (!wh_video_starts_as_y4m(video)) {
        WH_TRY(await_decoder(video, WHORL_ERR_FORMAT, error));
        return wh_fail(error, WHORL_ERR_DAMAGED, "holds no frames");
    }
    WH_TRY(wh_video_begin_y4m(video, error));
    video->read = read_decoded;
    return WHORL_OK;
}
