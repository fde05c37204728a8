#include "profiler/counters/events/papi_events.hpp"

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

// A member of PapiEvents, so that it is released when that constructor throws.
struct Handle {
  Handle() { check(PAPI_create_eventset(&id), "create an event set"); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    int state = 0;
    if (PAPI_state(id, &state) == PAPI_OK && (state & PAPI_RUNNING) != 0) PAPI_stop(id, nullptr);
    PAPI_cleanup_eventset(id);
    PAPI_destroy_eventset(&id);
  }
  int id = PAPI_NULL;
};

class PapiEvents : public EventSet {
 public:
  // PAPI takes these steps in this order only.
  PapiEvents(pid_t process, const Words& events) : size_(events.size()) {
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

  std::vector<long long> stop() const override {
    std::vector<long long> counts(size_);
    check(PAPI_stop(handle_.id, counts.data()), "read the counts");
    return counts;
  }

 private:
  Handle handle_;
  size_t size_;
};

}  // namespace

void start_papi() {
  check(PAPI_library_init(PAPI_VER_CURRENT), "start");
  const PAPI_component_info_t* component = PAPI_get_component_info(processor_component);
  if (component != nullptr && component->disabled != 0 && component->disabled != PAPI_EDELAY_INIT) {
    throw Failure("PAPI turned its counters off: " + std::string(trim(component->disabled_reason)));
  }
}

std::unique_ptr<EventSet> open_papi_events(pid_t process, const Words& events) {
  return std::make_unique<PapiEvents>(process, events);
}

}  // namespace autobuild
