#pragma once

#include "cli/arguments.hpp"

namespace autobuild {

// Each gives the exit status.
int tune_command(const Arguments& arguments);
int replay_command(const Arguments& arguments);
int exec_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int merge_command(const Arguments& arguments);
int report_command(const Arguments& arguments);
int profile_command(const Arguments& arguments);
int recommend_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int doctor_command(const Arguments& arguments);
int clean_workspaces_command(const Arguments& arguments);
int collect_command(const Arguments& arguments);
int train_command(const Arguments& arguments);
int eval_command(const Arguments& arguments);
int eval_plans_command(const Arguments& arguments);
int plan_command(const Arguments& arguments);
int run_command(const Arguments& arguments);
int machine_command(const Arguments& arguments);
int sample_command(const Arguments& arguments);
int predict_command(const Arguments& arguments);

}  // namespace autobuild
