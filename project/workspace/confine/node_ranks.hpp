#pragma once

#include <string>

#include "project/workspace/confine/policy.hpp"
#include "support/text/text.hpp"

namespace autobuild {

// The ranks that a launcher's daemon has started on this node. They share one view (see view.hpp), because
// they read each other's files and memory. The list of them is locked while this object exists.
class NodeRanks {
 public:
  explicit NodeRanks(const ConfinementPolicy& policy);
  ~NodeRanks();
  NodeRanks(const NodeRanks&) = delete;
  NodeRanks& operator=(const NodeRanks&) = delete;

  // The process numbers of the others that are still in the view.
  const Words& others() const { return others_; }

  // Writes the list again, with or without this process.
  void record(bool is_member) const;

 private:
  fs::path file_;
  int lock_ = -1;
  Words others_;
};

}  // namespace autobuild
