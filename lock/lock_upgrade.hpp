#pragma once

// Some stored locks have a winner without "semantics" among its flags. Such a winner was verified on its
// workload alone, and may behave differently on other inputs. The file is left as it is, and the winner is
// made safe each time that it is built.

#include "lock/locked.hpp"

namespace autobuild {

// Removes from the entry's winner the options that the program could notice, and adds the flags that keep the
// project's semantics. If that cannot be done, the winner is removed. The user is told in either case.
void make_safe(LockEntry& entry, const fs::path& root, const Notify& tell);

}  // namespace autobuild
