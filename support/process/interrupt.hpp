#pragma once

#include "support/time.hpp"

namespace autobuild {

// Turns SIGINT, SIGTERM and SIGHUP into a request that throw_if_interrupted honours.
void catch_interrupts();

// Throws Interrupted. Every wait and every long loop calls this.
void throw_if_interrupted();

// Sleeps, and throws Interrupted as throw_if_interrupted does.
void pause_for(Seconds time);

}  // namespace autobuild
