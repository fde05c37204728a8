#pragma once

namespace autobuild {

// Turns SIGINT, SIGTERM and SIGHUP into a request that throw_if_interrupted honours.
void catch_interrupts();

// Throws Interrupted. Every wait and every long loop calls this.
void throw_if_interrupted();

}  // namespace autobuild
