#pragma once

#include <sys/utsname.h>

#include <string>

namespace autobuild {

// The name of this machine, for files in a folder that several nodes may share.
inline std::string node_name() {
  utsname node{};
  uname(&node);
  return node.nodename;
}

}  // namespace autobuild
