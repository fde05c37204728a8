#pragma once

// Each command is one file in this folder's rooms. It has a struct for its arguments, a function that carries
// it out, and one of these functions, which declares it to the parser.

namespace autobuild {

class Parser;

void add_tune_command(Parser& parser);
void add_exec_command(Parser& parser);
void add_export_command(Parser& parser);
void add_check_command(Parser& parser);
void add_merge_command(Parser& parser);
void add_plan_command(Parser& parser);
void add_run_command(Parser& parser);
void add_machine_command(Parser& parser);
void add_sample_command(Parser& parser);
void add_predict_command(Parser& parser);
void add_report_command(Parser& parser);
void add_profile_command(Parser& parser);
void add_recommend_command(Parser& parser);
void add_replay_command(Parser& parser);
void add_init_command(Parser& parser);
void add_doctor_command(Parser& parser);
void add_clean_command(Parser& parser);
void add_collect_command(Parser& parser);
void add_train_command(Parser& parser);
void add_eval_command(Parser& parser);
void add_manual_command(Parser& parser);

}  // namespace autobuild
