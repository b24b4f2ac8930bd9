/* What a command is. Each has a file of its own, and a line here and in commands.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/output/output.h"
#include "common/console.h"
#include "common/failure.h"
#include "common/options.h"
#include "common/results.h"

enum {
    MAX_COMMAND_FLAGS = 40
};

typedef struct command {
    const char *name;        /* one word, or a group and a word: "gallery list" */
    const char *operands;    /* "GALLERY [ID] PATH...", which also sets how many are accepted */
    const char *summary;     /* a phrase for the list of commands */
    const char *description; /* lines of at most 80 columns, each ending in a newline */
    const char *examples;    /* likewise */
    flag required[MAX_COMMAND_FLAGS];
    flag optional[MAX_COMMAND_FLAGS];

    /* A failure is shown by the caller and gives exit status 1, or 2 for WHORL_ERR_ARGUMENT.
     * After WHORL_OK the exit status follows from the inputs that `out` was told about. */
    whorl_status (*run)(const arguments *args, output *out, whorl_error *error);
} command;

/* In the order of the help; ends with NULL. */
extern const command *const commands[];

extern const command enroll_command;
extern const command intake_command;
extern const command search_command;
extern const command verify_command;
extern const command extract_command;
extern const command enhance_command;
extern const command filter_command;
extern const command convert_command;
extern const command inspect_command;
extern const command gallery_list_command;
extern const command gallery_info_command;
extern const command gallery_view_command;
extern const command gallery_remove_command;
extern const command gallery_check_command;
extern const command gallery_backup_command;
extern const command gallery_export_command;
extern const command gallery_reextract_command;
extern const command gallery_log_command;
extern const command gallery_acknowledge_command;
extern const command case_add_command;
extern const command case_list_command;
extern const command case_show_command;
extern const command case_update_command;
extern const command case_report_command;
extern const command case_heading_command;
extern const command case_export_command;
extern const command case_import_command;
extern const command case_remove_command;
extern const command image_add_command;
extern const command image_view_command;
extern const command image_scale_command;
extern const command image_marks_command;
extern const command image_remove_command;
extern const command latent_add_command;
extern const command latent_list_command;
extern const command latent_search_command;
extern const command latent_links_command;
extern const command latent_solve_command;
extern const command latent_reopen_command;
extern const command latent_remove_command;
extern const command hits_list_command;
extern const command hits_exclude_command;
extern const command hits_confirm_command;
extern const command mark_list_command;
extern const command mark_show_command;
extern const command mark_add_command;
extern const command mark_update_command;
extern const command mark_discard_command;
extern const command mark_features_command;
extern const command mark_analyse_command;
extern const command mark_freeze_command;
extern const command mark_register_command;
extern const command mark_park_command;
extern const command mark_search_command;
extern const command mark_suggest_command;
extern const command mark_compare_command;
extern const command mark_conclude_command;
extern const command decision_list_command;
extern const command decision_add_command;
extern const command review_list_command;
extern const command review_take_command;
extern const command review_release_command;
extern const command serve_command;
extern const command user_add_command;
extern const command user_set_command;
extern const command user_list_command;
extern const command token_command;
extern const command synth_gallery_command;
extern const command synth_images_command;
extern const command eval_identify_command;
extern const command eval_verify_command;
extern const command lbptop_command;
extern const command liveness_train_command;
extern const command liveness_check_command;
extern const command liveness_eval_command;
extern const command doctor_command;

bool command_accepts(const command *chosen, flag which);

/* The second word of the command's name if the first is `group`, and otherwise NULL. */
const char *command_within(const command *chosen, const char *group);

#endif
