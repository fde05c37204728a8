#include "project/workspace/confine/request.hpp"

#include "support/process/environment.hpp"
#include "support/text/text.hpp"

namespace autobuild {

std::vector<fs::path> Request::writable() const {
  std::vector<fs::path> paths = policy.writable;
  paths.push_back(policy.workspace);
  if (role != "rank") return paths;
  // A rank shares files with the launcher's daemon on its node, which made these folders for the job.
  for (const char* name : {"PMIX_SERVER_TMPDIR", "PMIX_DSTORE_21_BASE_PATH", "PMIX_DSTORE_ESH_BASE_PATH",
                           "OMPI_MCA_orte_top_session_dir"}) {
    std::error_code missing;
    const fs::path folder = fs::canonical(variable(name), missing);
    const std::string own_name = folder.string();
    const bool is_for_the_job =
        contains(own_name, "pmix") || contains(own_name, "/ompi.") || contains(own_name, "/prte");
    if (!missing && is_for_the_job && !is_within(policy.project, folder)) paths.push_back(folder);
  }
  return paths;
}

}  // namespace autobuild
