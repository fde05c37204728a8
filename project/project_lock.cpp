#include "project/project_lock.hpp"

#include "project/workspace/workspace.hpp"
#include "support/error.hpp"

namespace autobuild {

ProjectLock::ProjectLock(const fs::path& root) : file_(state_folder(root) / "tuning") {
  if (!file_.try_lock())
    throw Busy("another tune holds this project, or a check, merge or plan does; wait for it, or stop it");
}

}  // namespace autobuild
