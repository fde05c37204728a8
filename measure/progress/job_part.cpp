#include "measure/progress/job_part.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace autobuild {
namespace {

constexpr double largest_part = 0.4;
constexpr double close_resemblance = 0.9;
// A part that has become costly is accepted at this resemblance.
constexpr double fair_resemblance = 0.75;
// A marker's point may lie this share of the window after the time that it stands for.
constexpr double point_slack = 0.3;
constexpr size_t most_markers = 96;
constexpr double most_calls_per_second = 200000;

// The usual time between two samples of a process that is busy.
double usual_tick(const SampledProcess& process) {
  Vector gaps{0.004};
  for (size_t sample = 1; sample < process.samples.size(); ++sample)
    gaps.push_back(process.samples[sample].seconds - process.samples[sample - 1].seconds);
  return std::max(median(gaps), 0.001);
}

// How many samples fell in each function before each of some moments. Waiting, as for the start of MPI or for
// a file, gives no samples, so it counts as one more function with the samples that it would have had.
class RunningProfile {
 public:
  RunningProfile(const SampledProcess& process, const std::vector<size_t>& functions, const Vector& moments) {
    const double tick = usual_tick(process);
    Vector counts(std::ranges::max(functions) + 2);
    const auto add = [&](size_t function, double seconds) {
      while (before_.size() < moments.size() && moments[before_.size()] <= seconds) before_.push_back(counts);
      ++counts[function];
    };
    double previous = 0;
    for (size_t sample = 0; sample < functions.size(); ++sample) {
      const double seconds = process.samples[sample].seconds;
      // A short gap may be the machine's doing.
      const int missed =
          seconds - previous > 4 * tick ? static_cast<int>((seconds - previous) / tick) - 1 : 0;
      for (int index = 1; index <= missed; ++index) add(counts.size() - 1, previous + index * tick);
      add(functions[sample], previous = seconds);
    }
    before_.resize(moments.size() + 1, counts);
  }

  // Compares the time between two moments with all the time after the first one. The result is one less the
  // total variation distance, leaving out as much of that as sampling alone would give.
  double resemblance(size_t first, size_t last) const {
    constexpr double fewest_samples = 50;
    const auto sum = [](const Vector& counts) { return std::reduce(counts.begin(), counts.end()); };
    const double in_window = sum(before_[last]) - sum(before_[first]);
    const double in_rest = sum(before_.back()) - sum(before_[first]);
    if (in_window < fewest_samples) return 0;
    double distance = 0;
    for (size_t function = 0; function < before_.back().size(); ++function) {
      const double share = (before_.back()[function] - before_[first][function]) / in_rest;
      const double gap = std::abs((before_[last][function] - before_[first][function]) / in_window - share);
      distance += std::max(0.0, gap - 0.8 * std::sqrt(share * (1 - share) / in_window)) / 2;
    }
    return 1 - distance;
  }

 private:
  std::vector<Vector> before_;
};

std::optional<Passage> first_passage(const CountedCalls& calls, double earliest, double latest) {
  const auto found = std::ranges::lower_bound(calls.passages, earliest, {}, &Passage::seconds);
  return found != calls.passages.end() && found->seconds <= latest ? std::optional(*found) : std::nullopt;
}

Marker marker_for(const CountedCalls& calls, const JobPart& part) {
  const double slack = point_slack * (part.stop - part.start);
  const auto start = part.start > 0 ? first_passage(calls, part.start, part.start + slack) : Passage();
  Marker marker{calls.total, start.value_or(Passage())};
  if (start) marker.stop = first_passage(calls, part.stop, part.stop + slack);
  const double interval = part.end / static_cast<double>(part.intervals);
  for (size_t index = 1; index < part.intervals; ++index) {
    const double boundary = interval * static_cast<double>(index);
    if (const auto point = first_passage(calls, boundary, boundary + 0.9 * interval))
      marker.waypoints.push_back(*point);
  }
  return marker;
}

// Takes many markers, since each build inlines some of the functions. Those that are called least cost least.
void add_markers(JobPart& part, const SampledProcess& survey) {
  std::vector<std::pair<std::string, Marker>> found;
  for (const auto& [name, calls] : survey.calls) {
    if (const Marker marker = marker_for(calls, part); marker.stop || !marker.waypoints.empty())
      found.emplace_back(name, marker);
  }
  const auto order = [](const std::pair<std::string, Marker>& each) {
    return std::tuple(each.first != output_counter, -std::ssize(each.second.waypoints), each.second.total);
  };
  std::ranges::sort(found, {}, order);
  std::map<bool, size_t> taken;  // by whether they can stop a run
  double calls = 0;
  part.markers.clear();
  for (const auto& [name, marker] : found) {
    const bool stops = marker.stop.has_value();
    if (taken[stops] == (stops ? most_markers : most_markers / 4) ||
        calls + static_cast<double>(marker.total) > most_calls_per_second * part.end)
      continue;
    ++taken[stops];
    calls += static_cast<double>(marker.total);
    part.markers.emplace(name, marker);
  }
}

}  // namespace

bool JobPart::can_stop() const {
  return std::ranges::any_of(markers, [](const auto& each) { return each.second.stop.has_value(); });
}

void JobPart::keep_markers_of(const SampledProcess& whole_run) {
  // The arguments and the environment of a run may change a few calls.
  constexpr double tolerance = 0.002;
  std::erase_if(markers, [&](const auto& each) {
    const auto calls = whole_run.calls.find(each.first);
    const auto expected = static_cast<double>(each.second.total);
    return calls == whole_run.calls.end() ||
           std::abs(static_cast<double>(calls->second.total) - expected) > tolerance * expected;
  });
}

std::optional<JobPart> choose_part(const SampledProcess& survey, const std::vector<size_t>& functions,
                                   Seconds budget) {
  if (functions.empty()) return std::nullopt;
  const double shortest_window = std::clamp(budget.count() / 300, 1.0, 10.0);
  const double costly = std::max(budget.count() / 60, 2 * shortest_window);
  Vector moments{0};
  while (moments.back() < largest_part * survey.seconds)
    moments.push_back(std::max(moments.back() * 1.04, moments.back() + 0.05));
  const RunningProfile profile(survey, functions, moments);
  JobPart part{.rank = survey.rank, .end = survey.seconds};
  for (size_t last = 1; last < moments.size(); ++last) {
    part.stop = moments[last];
    part.cpu_seconds = survey.cpu_seconds * part.stop / part.end;
    // A shorter window has to resemble the job a little better, since it is timed less exactly.
    std::multimap<double, std::pair<size_t, double>, std::greater<>> starts;
    for (size_t first = 0; first < last; ++first) {
      const double window = part.stop - moments[first];
      if (window < std::min(shortest_window, part.end / 5)) break;
      const double resemblance = profile.resemblance(first, last);
      if (resemblance >= (part.stop < costly ? close_resemblance : fair_resemblance))
        starts.emplace(resemblance + 0.05 * window / part.stop, std::pair(first, resemblance));
    }
    for (const auto& [score, start] : starts) {
      part.start = moments[start.first];
      part.resemblance = start.second;
      part.intervals = 4 * static_cast<size_t>(std::clamp(part.end / (part.stop - part.start) / 4, 1.0, 8.0));
      add_markers(part, survey);
      if (part.can_stop()) return part;
    }
  }
  return std::nullopt;
}

}  // namespace autobuild
