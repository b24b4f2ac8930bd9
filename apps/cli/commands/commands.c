#include "cli/commands/command.h"

#include <string.h>

/* clang-format off */
const command *const commands[] = {
    &enroll_command,
    &intake_command,
    &search_command,
    &verify_command,
    &extract_command,
    &enhance_command,
    &filter_command,
    &convert_command,
    &inspect_command,
    &gallery_list_command,
    &gallery_info_command,
    &gallery_view_command,
    &gallery_remove_command,
    &gallery_check_command,
    &gallery_backup_command,
    &gallery_export_command,
    &gallery_reextract_command,
    &gallery_log_command,
    &gallery_acknowledge_command,
    &case_add_command,
    &case_list_command,
    &case_show_command,
    &case_update_command,
    &case_report_command,
    &case_heading_command,
    &case_export_command,
    &case_import_command,
    &case_remove_command,
    &image_add_command,
    &image_view_command,
    &image_scale_command,
    &image_marks_command,
    &image_remove_command,
    &latent_add_command,
    &latent_list_command,
    &latent_search_command,
    &latent_links_command,
    &latent_solve_command,
    &latent_reopen_command,
    &latent_remove_command,
    &hits_list_command,
    &hits_exclude_command,
    &hits_confirm_command,
    &mark_list_command,
    &mark_show_command,
    &mark_add_command,
    &mark_update_command,
    &mark_discard_command,
    &mark_features_command,
    &mark_analyse_command,
    &mark_freeze_command,
    &mark_register_command,
    &mark_park_command,
    &mark_search_command,
    &mark_suggest_command,
    &mark_compare_command,
    &mark_conclude_command,
    &decision_list_command,
    &decision_add_command,
    &review_list_command,
    &review_take_command,
    &review_release_command,
    &serve_command,
    &user_add_command,
    &user_set_command,
    &user_list_command,
    &token_command,
    &synth_gallery_command,
    &synth_images_command,
    &eval_identify_command,
    &eval_verify_command,
    &lbptop_command,
    &liveness_train_command,
    &liveness_check_command,
    &liveness_eval_command,
    &doctor_command,
    NULL,
};
/* clang-format on */

bool command_accepts(const command *chosen, flag which)
{
    for (int i = 0; i < MAX_COMMAND_FLAGS; i++)
        if (chosen->required[i] == which || chosen->optional[i] == which)
            return true;
    return which == FLAG_HELP || which == FLAG_VERSION;
}

const char *command_within(const command *chosen, const char *group)
{
    const size_t length = strlen(group);
    const bool within = strncmp(chosen->name, group, length) == 0 && chosen->name[length] == ' ';
    return within ? chosen->name + length + 1 : NULL;
}
