#pragma once

// A lock whose winner has no "semantics" among its flags was verified on its workload alone. The file is read
// as it is, and its winner is made safe each time that it is built.

#include "tuner/locked.hpp"

namespace autobuild {

// Takes out of the entry's winner what the program could notice, and adds what keeps the project's semantics.
// Takes the winner away if that cannot be done. Tells the user of either.
void make_safe(LockEntry& entry, const fs::path& root, const Tell& tell);

}  // namespace autobuild
