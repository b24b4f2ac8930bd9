/* The frame reader. What needs ffmpeg's encoders is tested in tests/cli/test_liveness.py. */
#include "support/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

#include "base/numeric.h"
#include "base/random.h"
#include "base/writer.h"
#include "os/file.h"

/* Reads to the end and closes. */
static whorl_status drain(whorl_video *video, int *count, whorl_error *error)
{
    const whorl_frame *frame;
    whorl_status status;
    for (*count = 0; (status = whorl_video_read(video, &frame, error)) == WHORL_OK && frame;)
        ++*count;
    whorl_video_close(video);
    return status;
}

static whorl_status read_text(const char *text, size_t size, int *count, whorl_error *error)
{
    whorl_video *video;
    WH_TRY(whorl_video_open_bytes(text, size, NULL, &video, error));
    return drain(video, count, error);
}

static whorl_status read_path(const char *path, int *count, whorl_error *error)
{
    whorl_video *video;
    WH_TRY(whorl_video_open(path, NULL, &video, error));
    return drain(video, count, error);
}

static test_path save(const char *folder, const char *name, const char *text)
{
    const test_path path = path_join(folder, name);
    assert_ok(wh_file_write(path.text, &(wh_span){text, strlen(text)}, 1, WH_FILE_ORDINARY, NULL));
    return path;
}

static void y4m_planes_come_back_unchanged(void **state)
{
    (void)state;
    static const struct {
        const char *tag;
        int width, height; /* of the chroma of 5 x 3 */
    } kinds[] = {{"", 3, 2},      {" C420jpeg", 3, 2}, {" C420mpeg2", 3, 2}, {" C420paldv", 3, 2},
                 {" C411", 2, 3}, {" C422", 3, 3},     {" C444", 5, 3},      {" Cmono", 0, 0}};
    wh_random random = {1};
    for (size_t i = 0; i < WH_COUNT(kinds); i++) {
        const size_t chroma = (size_t)kinds[i].width * (size_t)kinds[i].height;
        uint8_t planes[2][45];
        wh_writer file = {0};
        wh_write_text(&file, "YUV4MPEG2 W5 H3 F30000:1001 Ip%s%s\n", kinds[i].tag,
                      i % 2 ? " XCOLORRANGE=FULL" : "");
        for (int t = 0; t < 2; t++) {
            for (size_t k = 0; k < sizeof *planes; k++)
                planes[t][k] = (uint8_t)wh_random_bits(&random);
            wh_write_text(&file, "FRAME%s\n", t ? " Ip" : "");
            wh_write_bytes(&file, planes[t], 15 + 2 * chroma);
        }
        whorl_video *video;
        const whorl_frame *frame;
        assert_ok(whorl_video_open_bytes(file.data, file.size, NULL, &video, NULL));
        for (int t = 0; t < 2; t++) {
            assert_ok(whorl_video_read(video, &frame, NULL));
            assert_memory_equal(frame->luma, planes[t], 15);
            assert_int_equal(frame->chroma_width, kinds[i].width);
            assert_int_equal(frame->full_range, i % 2);
            if (chroma)
                assert_memory_equal(frame->cr, planes[t] + 15 + chroma, chroma);
            else
                assert_null(frame->cb);
        }
        assert_ok(whorl_video_read(video, &frame, NULL));
        assert_null(frame);
        whorl_video_close(video);
        wh_writer_discard(&file);
    }
}

static void y4m_ends_only_between_frames(void **state)
{
    (void)state;
    const char text[] = "YUV4MPEG2 W2 H1 Cmono\nFRAME\nabFRAME\ncd";
    const size_t whole = strlen(text);
    int count;
    for (size_t size = 1; size <= whole; size++)
        assert_int_equal(read_text(text, size, &count, NULL) == WHORL_OK,
                         size == whole || size == whole - strlen("FRAME\ncd"));
}

static void bad_y4m_is_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"YUV4MPEG2 W2 H2 C420p10\n", "not '420p10'"},
        {"YUV4MPEG2 W8193 H2\n", "limit of 8192"},
        {"YUV4MPEG2 W99999999999 H2\n", "frame size"},
        {"YUV4MPEG2 W-2 H2\n", "frame size"},
        {"YUV4MPEG2 W2 H1 Cmono\n", "no frames"},
        {"YUV4MPEG2 W2 H1 Cmono\nFRAME\nabcFRAME\nabc", "frame 2 does not start"},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_error error = {0};
        int count;
        read_text(cases[i][0], strlen(cases[i][0]), &count, &error);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

static void raw_frames_must_be_whole(void **state)
{
    const char text[] = "abcdefghijklmnopqr";
    const test_path path = save(*state, "clip.raw", text);
    whorl_video *video;
    assert_ok(
        whorl_video_open(path.text, &(whorl_video_options){.width = 3, .height = 1}, &video, NULL));
    for (size_t start = 0; start < strlen(text); start += 3) {
        const whorl_frame *frame;
        assert_ok(whorl_video_read(video, &frame, NULL));
        assert_memory_equal(frame->luma, text + start, 3);
    }
    int count;
    assert_ok(drain(video, &count, NULL));
    assert_int_equal(count, 0);
    assert_int_equal(
        whorl_video_open(path.text, &(whorl_video_options){.width = 2, .height = 2}, &video, NULL),
        WHORL_ERR_DAMAGED);
}

static void a_folder_is_read_in_natural_order(void **state)
{
    static const char *const names[] = {
        "f0.pgm", "f1.pgm", "f2.PGM", "f003.pgm", "f10.pgm", "f99999999999999999999.pgm", "g1.pgm"};
    for (size_t i = 0; i < WH_COUNT(names); i++) {
        char text[] = "P5 1 1 255 ?";
        text[sizeof text - 2] = (char)('a' + i);
        save(*state, names[i], text);
    }
    save(*state, "times.txt", "0 33 66");
    save(*state, "h.ppm", "P3 1 1 255 255 0 0\n");
    save(*state, "i.pgm", "P5 2 1 255 ab");

    whorl_video *video;
    const whorl_frame *frame;
    assert_ok(whorl_video_open(*state, NULL, &video, NULL));
    for (size_t i = 0; i < WH_COUNT(names); i++) {
        assert_ok(whorl_video_read(video, &frame, NULL));
        assert_int_equal(*frame->luma, 'a' + i);
    }
    assert_ok(whorl_video_read(video, &frame, NULL));
    assert_memory_equal(((uint8_t[]){*frame->luma, *frame->cb, *frame->cr}),
                        ((uint8_t[]){76, 85, 255}), 3);
    whorl_error error;
    assert_int_equal(whorl_video_read(video, &frame, &error), WHORL_ERR_DAMAGED);
    assert_non_null(strstr(error.message, "i.pgm: is 2 x 1"));
    whorl_video_close(video);
}

/* Puts a shell script in ffmpeg's place, and gives a file that only it could read. */
static test_path mock_ffmpeg(const char *folder, const char *script)
{
    needs_posix("a shell");
    char text[256];
    snprintf(text, sizeof text, "#!/bin/sh\nprintf 'YUV4MPEG2 W1 H1 Cmono\\nFRAME\\na'\n%s\n",
             script);
    assert_int_equal(chmod(save(folder, "ffmpeg", text).text, S_IRWXU), 0);
    assert_int_equal(setenv("PATH", folder, 1), 0);
    return save(folder, "clip.mp4", "compressed");
}

static void assert_no_children(void)
{
#ifndef _WIN32
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
#endif
}

static void a_failed_decode_is_never_a_short_video(void **state)
{
    static const char *const cases[][2] = {
        {"exit 1", "without saying why"},
        {"kill -9 $$", "without saying why"},
        {"echo '[mkv @ 0x1] ended early' >&2", "(ffmpeg: ended early)"},
        {"printf %0200000d 0 >&2; exit 1", "(ffmpeg: 000"},
        {"printf 'FRAME\\n'", "cut short in frame 2"},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_error error;
        int count;
        assert_int_equal(read_path(mock_ffmpeg(*state, cases[i][0]).text, &count, &error),
                         WHORL_ERR_DAMAGED);
        assert_non_null(strstr(error.message, cases[i][1]));
        assert_no_children();
    }
}

static void closing_early_ends_the_decoder(void **state)
{
    whorl_video *video;
    const test_path clip = mock_ffmpeg(*state, "while :; do printf 'FRAME\\na'; done");
    assert_ok(whorl_video_open(clip.text, NULL, &video, NULL));
    whorl_video_close(video);
    assert_no_children();
}

static void a_missing_ffmpeg_is_named(void **state)
{
    assert_int_equal(setenv("PATH", *state, 1), 0);
    whorl_error error;
    int count;
    assert_int_equal(read_path(save(*state, "a.mp4", "compressed").text, &count, &error),
                     WHORL_ERR_IO);
    assert_non_null(strstr(error.message, "ffmpeg, which is not on the PATH"));
    assert_no_children();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y4m_planes_come_back_unchanged),
        cmocka_unit_test(y4m_ends_only_between_frames),
        cmocka_unit_test(bad_y4m_is_explained),
        scratch_test(raw_frames_must_be_whole),
        scratch_test(a_folder_is_read_in_natural_order),
        scratch_test(a_failed_decode_is_never_a_short_video),
        scratch_test(closing_early_ends_the_decoder),
        scratch_test(a_missing_ffmpeg_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
