#include "project/workspace/confine/node_ranks.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

#include "project/workspace/confine/view.hpp"
#include "support/process/node_name.hpp"

namespace autobuild {

NodeRanks::NodeRanks(const ConfinementPolicy& policy) {
  file_ = policy.workspace / ("ranks-" + node_name());
  lock_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  require_call(lock_ >= 0, "open " + file_.string());
  flock(lock_, LOCK_EX);
  std::ifstream list(file_);
  for (std::string process; list >> process;) {
    if (process != std::to_string(getpid()) && has_view(policy, process)) others_.push_back(process);
  }
}

NodeRanks::~NodeRanks() { close(lock_); }

void NodeRanks::record(bool is_member) const {
  std::ofstream(file_) << join(others_) << ' ' << (is_member ? std::to_string(getpid()) : "");
}

}  // namespace autobuild
