#include "cli/program.h"

#include <stdlib.h>

#include "cli/help.h"
#include "cli/parse.h"
#include "os/heap.h"

static whorl_status check_device(const invocation *call, whorl_error *error)
{
    const whorl_device device = call->args.device;
    if (device == WHORL_DEVICE_OPENCL && call->chosen != &lbptop_command)
        return fail(error, WHORL_ERR_DEVICE,
                    "%s cannot run on OpenCL; use --device auto, cpu or cuda", call->chosen->name);
    if (device == WHORL_DEVICE_CUDA && call->chosen == &lbptop_command)
        return fail(error, WHORL_ERR_DEVICE,
                    "lbptop cannot run on CUDA; use --device auto, cpu or opencl");
    if (!call->args.gpus.count)
        return whorl_device_check(device, error);
    if (device == WHORL_DEVICE_CPU)
        return fail_usage(error, "--gpus cannot go with --device cpu");
    return WHORL_OK; /* making the extractor checks them */
}

/* Any other trouble with the log is left to the command itself. */
static void warn_of_log_gap(const char *gallery_path)
{
    whorl_gallery *gallery;
    bool found;
    if (whorl_gallery_open(gallery_path, WHORL_GALLERY_READ, &gallery, NULL) == WHORL_OK &&
        whorl_audit_find_gap(gallery, &found, NULL) == WHORL_OK && found)
        console_say("%s: the audit log was lost, cut short or replaced; see 'whorl gallery check'",
                    gallery_path);
    whorl_gallery_close(gallery);
}

static whorl_status run_command(const invocation *call, output *out, whorl_error *error)
{
    arguments args = call->args;
    if (args.ranks && call->chosen != &search_command && call->chosen != &enroll_command)
        return fail_usage(error, "whorl-mpi runs search and enroll; use whorl for %s",
                          call->chosen->name);
    if (args.ranks) {
        args.threads = args.ranks->own_threads;
        args.gpus = args.ranks->own_gpus;
    }
    TRY(check_device(call, error));
    /* These are the commands that append to a gallery's log. */
    if (command_accepts(call->chosen, FLAG_ACTOR) && args.operand_count &&
        call->chosen != &gallery_log_command && call->chosen != &gallery_acknowledge_command)
        warn_of_log_gap(args.operands[0]);
    if (args.markup)
        TRY(whorl_load_file(args.markup, &args.markup_content, error));
    whorl_status status = args.device == WHORL_DEVICE_CUDA || args.gpus.count
                              ? whorl_extractor_create_on(&args.gpus, &args.extractor, error)
                              : WHORL_OK;
    if (status == WHORL_OK)
        status = call->chosen->run(&args, out, error);
    whorl_bytes_free(&args.markup_content);
    whorl_extractor_free(args.extractor);
    return status;
}

static whorl_status run(const invocation *call, output *out, whorl_error *error)
{
    if (call->args.version) {
        printf("whorl %s\n", whorl_version());
    } else if (!call->chosen) {
        help_overview(stdout, call->group);
    } else if (call->args.help) {
        help_command(stdout, call->chosen);
    } else {
        return run_command(call, out, error);
    }
    return WHORL_OK;
}

static void show_right_usage(const invocation *call)
{
    if (call->chosen) {
        help_usage(stderr, call->chosen);
        fprintf(stderr, "See 'whorl %s --help'.\n", call->chosen->name);
    } else if (call->group) {
        help_overview(stderr, call->group);
    } else {
        fputs("See 'whorl --help' for the commands.\n", stderr);
    }
}

/* Left alone, glibc hands each print's working memory back to the system and faults it in again,
 * which is an eighth of a fast extraction. */
void keep_freed_memory(void)
{
    wh_heap_keep_blocks(16 << 20);
}

int run_program(int argc, char **argv, mpi_ranks *ranks)
{
    if (argc < 2) {
        help_overview(stderr, NULL);
        return EXIT_USAGE;
    }
    invocation call;
    whorl_error error = {0};
    whorl_status status = parse_command_line(argv + 1, argc - 1, &call, &error);
    call.args.ranks = ranks;

    const bool prose = call.args.help || call.args.version;
    output *out = output_open(prose ? FORMAT_TABLE : call.args.format,
                              call.chosen ? call.chosen->name : NULL);
    if (!out) {
        console_say("out of memory");
        return EXIT_FAILED;
    }
    if (status == WHORL_OK)
        status = run(&call, out, &error);
    const exit_status result = output_close(out, status == WHORL_OK ? NULL : &error);
    if (result == EXIT_USAGE)
        show_right_usage(&call);
    return (int)result;
}
