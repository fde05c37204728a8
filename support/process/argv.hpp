#pragma once

#include <sys/wait.h>

#include <string>
#include <vector>

namespace autobuild {

// The null-terminated array that exec and posix_spawn take. It points into `words`.
inline std::vector<char*> to_argv(const std::vector<std::string>& words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

// A wait status as a shell reports it.
inline int shell_status(int status) {
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace autobuild
