#include "cli/commands/commands.hpp"
#include "cli/dispatch.hpp"

int main(int argc, char** argv) {
  using namespace autobuild;
  // In the order of --help.
  return dispatch({argv + 1, argv + argc},
                  {add_tune_command,      add_exec_command,    add_export_command, add_check_command,
                   add_merge_command,     add_plan_command,    add_run_command,    add_machine_command,
                   add_sample_command,    add_predict_command, add_report_command, add_profile_command,
                   add_recommend_command, add_replay_command,  add_init_command,   add_doctor_command,
                   add_clean_command,     add_collect_command, add_train_command,  add_eval_command,
                   add_manual_command});
}
