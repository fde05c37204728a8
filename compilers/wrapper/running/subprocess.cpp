#include "compilers/wrapper/running/subprocess.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "compilers/wrapper/commands/response_file.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/process/argv.hpp"

namespace autobuild {
namespace {

[[noreturn]] void cannot_run(const std::string& program, int error) {
  throw Failure("cannot run " + program + ": " + std::strerror(error));
}

std::string path_of_descriptor(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

int spawn_and_wait(const Words& argv, std::optional<int> output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (output) posix_spawn_file_actions_adddup2(&actions, *output, stream);
  }
  pid_t child = 0;
  int status = 0;
  const int error = posix_spawnp(&child, argv[0].c_str(), &actions, nullptr, to_argv(argv).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_run(argv[0], error);
  if (waitpid(child, &status, 0) < 0) cannot_run(argv[0], errno);
  return shell_status(status);
}

}  // namespace

Words tool_command(const fs::path& program, const Words& arguments) {
  constexpr size_t longest_command = 100000;
  Words argv{program};
  const std::string text = to_response_text(arguments);
  if (text.size() < longest_command) {
    append(argv, arguments);
    return argv;
  }
  // The tool inherits this file in memory, which disappears when both processes have ended.
  const std::string file = path_of_descriptor(memfd_create("arguments", 0));
  write_file(file, text);
  return {program, "@" + file};
}

void become(const Words& argv) {
  execvp(argv[0].c_str(), to_argv(argv).data());
  cannot_run(argv[0], errno);
}

int run_tool(const Words& argv) { return spawn_and_wait(argv, std::nullopt); }

ToolOutput capture_tool(const Words& argv) {
  const int output = memfd_create("output", MFD_CLOEXEC);
  ToolOutput result{spawn_and_wait(argv, output), ""};
  result.text = read_file(path_of_descriptor(output));
  close(output);
  return result;
}

int run_tool_quietly(const Words& argv) {
  const ToolOutput result = capture_tool(argv);
  if (result.status != 0) std::fputs(result.text.c_str(), stderr);
  return result.status;
}

}  // namespace autobuild
