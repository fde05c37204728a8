#include "profiler/counters/papi/event_set.hpp"

#include <papi.h>
#include <unistd.h>

#include "support/error.hpp"

namespace autobuild {
namespace {

constexpr int processor_component = 0;

void check(int status, const std::string& action) {
  if (status >= PAPI_OK) return;
  const char* meaning = PAPI_strerror(status);
  throw Failure("PAPI cannot " + action + ": " + (meaning != nullptr ? meaning : "unknown error"));
}

}  // namespace

void start_papi() {
  check(PAPI_library_init(PAPI_VER_CURRENT), "start");
  const PAPI_component_info_t* component = PAPI_get_component_info(processor_component);
  if (component != nullptr && component->disabled != 0 && component->disabled != PAPI_EDELAY_INIT) {
    throw Failure("PAPI turned its counters off: " + std::string(trim(component->disabled_reason)));
  }
}

EventSet::Handle::Handle() : id(PAPI_NULL) { check(PAPI_create_eventset(&id), "create an event set"); }

EventSet::Handle::~Handle() {
  int state = 0;
  if (PAPI_state(id, &state) == PAPI_OK && (state & PAPI_RUNNING) != 0) PAPI_stop(id, nullptr);
  PAPI_cleanup_eventset(id);
  PAPI_destroy_eventset(&id);
}

// PAPI takes these steps in this order only.
EventSet::EventSet(pid_t process, const Words& events) : size_(events.size()) {
  check(PAPI_assign_eventset_component(handle_.id, processor_component), "use the processor's counters");
  PAPI_option_t option{};
  option.inherit = {.eventset = handle_.id, .inherit = PAPI_INHERIT_ALL};
  check(PAPI_set_opt(PAPI_INHERIT, &option), "follow children");
  if (process != getpid()) check(PAPI_attach(handle_.id, process), "attach to the program");
  for (const std::string& event : events) {
    check(PAPI_add_named_event(handle_.id, event.c_str()), "count " + event);
  }
  check(PAPI_start(handle_.id), "start counting");
}

std::vector<long long> EventSet::stop() const {
  std::vector<long long> counts(size_);
  check(PAPI_stop(handle_.id, counts.data()), "read the counts");
  return counts;
}

}  // namespace autobuild
