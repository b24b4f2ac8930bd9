#include <stdlib.h>

#include "cli/commands/command.h"
#include "common/paths.h"
#include "os/installation.h"
#include "os/program/process.h"

static const column COLUMNS[] = {
    {.name = "part"},    {.name = "state"},  {.name = "detail"},
    {.name = "purpose"}, {.name = "remedy"},
};

static const whorl_part SERVER = {
    .name = "server",
    .purpose = "whorl serve",
#ifdef WHORL_HAS_SERVER
    .found = true,
    .detail = "built in",
#else
    .detail = "this Whorl was built without libmicrohttpd",
    .remedy = "apt-get install libmicrohttpd-dev, and build again",
#endif
};

static whorl_part find_mpi(void)
{
    const bool found = wh_has_program_beside("whorl-mpi");
    return (whorl_part){
        .name = "mpi",
        .purpose = "searching and enrolling on many machines",
        .found = found,
        .detail =
            found ? "whorl-mpi is beside this program" : "whorl-mpi is not beside this program",
        .remedy =
            found
                ? NULL
                : wh_remedy("mpi",
                            "apt-get install libopenmpi-dev, and build from the source with make"),
    };
}

static const char *state_of(const whorl_part *part)
{
    return part->found ? "found" : "missing";
}

/* Sentences suit a terminal better than a table's wide columns would. */
static void say_part(void *user, const whorl_part *part)
{
    (void)user;
    printf("%-9s%-9s%s\n", part->name, state_of(part), part->detail);
    if (!part->found)
        printf("%18sused for: %s\n%18sto get it: %s\n", "", part->purpose, "", part->remedy);
}

static void list_part(void *out, const whorl_part *part)
{
    output_row(out, (const cell[]){{.text = part->name},
                                   {.text = state_of(part)},
                                   {.text = part->detail},
                                   {.text = part->purpose},
                                   {.text = part->remedy}});
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    (void)error;
    const bool prose = args->format == FORMAT_TABLE;
    if (!prose)
        output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    void (*const show)(void *, const whorl_part *) = prose ? say_part : list_part;
    show(out, &(whorl_part){.name = "whorl", .found = true, .detail = whorl_version()});
    whorl_survey(show, out);
    show(out, &SERVER);
    const whorl_part mpi = find_mpi();
    show(out, &mpi);
    return WHORL_OK;
}

const command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Show what this machine offers, and how to get the rest",
    .description =
        "Lists the version, the vector instructions, the devices and the optional parts.\n"
        "Whorl works without any of them, so the exit status is 0 whatever is missing.\n",
    .examples = "whorl doctor\n",
    .optional = {FLAG_FORMAT},
    .run = run,
};
