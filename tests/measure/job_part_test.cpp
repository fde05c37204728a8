#include <doctest/doctest.h>

#include <functional>

#include "measure/progress/part_timing.hpp"

using namespace autobuild;

namespace {

// A job of 100 s. `function_at` says where it is at each time. From `steps_from` on it calls `step` ten times
// a second.
struct SurveyedJob {
  SurveyedJob(const std::function<size_t(double)>& function_at, double steps_from) {
    for (int tick = 0; tick < 25000; ++tick) {
      const double seconds = tick * 0.004;
      process.samples.push_back({seconds, 0, 0});
      functions.push_back(function_at(seconds));
      CountedCalls& steps = process.calls["step"];
      if (tick % 25 == 0 && seconds >= steps_from) steps.passages.push_back({++steps.total, seconds});
    }
  }
  std::optional<JobPart> part() const { return choose_part(process, functions, Seconds(600)); }

  SampledProcess process{.seconds = 100, .cpu_seconds = 100};
  std::vector<size_t> functions;
};

// The same job, with each of its times changed.
SampledProcess retimed(SampledProcess process, const std::function<double(double)>& time_of) {
  for (auto& [name, calls] : process.calls) {
    for (Passage& passage : calls.passages) passage.seconds = time_of(passage.seconds);
  }
  process.seconds = time_of(process.seconds);
  return process;
}

size_t in_turn(double seconds) { return static_cast<size_t>(seconds * 50) % 3; }

}  // namespace

TEST_CASE("the part of an even job is short, and foretells the time of the whole") {
  const SurveyedJob job(in_turn, 0);
  const JobPart part = job.part().value();
  CHECK(part.start == 0);
  CHECK(part.stop == doctest::Approx(2).epsilon(0.1));
  CHECK(time_of_part(part, retimed(job.process, [](double time) { return time / 2; })).value().whole ==
        doctest::Approx(50));
}

TEST_CASE("a job's set-up is counted once, however much a build changes it") {
  const SurveyedJob job([](double seconds) { return seconds < 5 ? 9 : in_turn(seconds); }, 5);
  const JobPart part = job.part().value();
  CHECK(part.start > 4.7);
  CHECK(part.stop < 8);
  const auto quick_set_up = [](double time) { return time < 5 ? time / 5 : time - 4; };
  CHECK(time_of_part(part, retimed(job.process, quick_set_up)).value().whole ==
        doctest::Approx(96).epsilon(0.01));
}

TEST_CASE("a set-up that only waits is kept out of the window too") {
  SurveyedJob job(in_turn, 0);
  constexpr int waited = 200;
  job.process.samples.erase(job.process.samples.begin(), job.process.samples.begin() + waited);
  job.functions.erase(job.functions.begin(), job.functions.begin() + waited);
  CHECK(job.part().value().start > 0.55);
}

TEST_CASE("the part goes further until it has the job's other phases") {
  const JobPart part =
      SurveyedJob([](double seconds) { return static_cast<size_t>(seconds / 6) % 2; }, 0).part().value();
  CHECK(part.start < 6);
  CHECK(part.stop > 7);
  CHECK(part.resemblance >= 0.9);
}

TEST_CASE("a job has no part if its second half is unlike its first, or if it passes no point") {
  CHECK_FALSE(SurveyedJob([](double seconds) { return seconds < 45 ? 0 : 1; }, 0).part());
  CHECK_FALSE(SurveyedJob(in_turn, 90).part());
}

TEST_CASE("a marker is dropped if a whole run calls it another number of times") {
  SurveyedJob job(in_turn, 0);
  job.process.calls["report"] = job.process.calls["step"];
  JobPart part = job.part().value();
  job.process.calls["report"].total /= 2;
  part.keep_markers_of(job.process);
  CHECK(part.markers.size() == 1);
  CHECK(part.markers.contains("step"));
}

TEST_CASE("the intervals of a whole run show where it lost time") {
  const SurveyedJob job(in_turn, 0);
  const JobPart part = job.part().value();
  const WholeRun run = whole_run_of(
      part, retimed(job.process, [](double time) { return time < 50 ? time : 2 * time - 50; }), 150);
  REQUIRE(run.intervals.size() == 32);
  CHECK(run.from_part == doctest::Approx(100));
  CHECK(run.intervals[3] == doctest::Approx(100.0 / 32));
  CHECK(run.intervals[28] == doctest::Approx(200.0 / 32));
}
