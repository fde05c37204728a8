#pragma once

// Changes outside the project go to overlays in memory, because an overlay cannot write to a network file
// system or to a container's root. The layer's files are copied in before a command, and back after it.

#include <map>

#include "project/workspace/confine/request.hpp"

namespace autobuild {

class OutsideFiles {
 public:
  explicit OutsideFiles(const Request& request) : request_(request) {}

  // Fills `upper`, the writable part of the overlay on `folder`, with what earlier commands left there.
  void load(const fs::path& folder, const fs::path& upper);

  // Stores in the layer what the command wrote. `uppers` is the layer in memory.
  void save(const fs::path& uppers) const;

 private:
  using Stamp = std::pair<uintmax_t, fs::file_time_type>;
  void load_entry(const fs::path& from, const fs::path& path, const fs::path& to);
  void save_entry(const fs::path& from, const fs::path& path) const;
  void save_linked_files(const fs::path& upper) const;

  const Request& request_;
  std::map<fs::path, Stamp> loaded_;
};

}  // namespace autobuild
