#include "measure/progress/part_timing.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace autobuild {
namespace {

// When the process passed the point that the baseline passed at `point`.
std::optional<double> time_at(const SampledProcess& process, const std::string& marker,
                              const Passage& point) {
  if (point.calls == 0) return 0;
  const auto counted = process.calls.find(marker);
  if (counted == process.calls.end()) return std::nullopt;
  const std::vector<Passage>& passages = counted->second.passages;
  const auto found = std::ranges::find(passages, point.calls, &Passage::calls);
  return found != passages.end() ? std::optional(found->seconds) : std::nullopt;
}

// The process's time at each time of the baseline's, as a line through the points that both passed.
double time_along(const std::map<double, double>& points, double baseline_time) {
  const auto after = points.lower_bound(baseline_time);
  const auto before = std::prev(after);
  return std::lerp(before->second, after->second,
                   (baseline_time - before->first) / (after->first - before->first));
}

}  // namespace

Sampling sampling_for(const JobPart& part, Sampling::Mode mode, double limit) {
  Sampling sampling{.mode = mode, .rank = part.rank, .limit = limit};
  for (const auto& [name, marker] : part.markers) {
    std::set<uint64_t> points;
    if (marker.stop) points = {marker.start.calls, marker.stop->calls};
    for (const Passage& point : sampling.stops() ? std::vector<Passage>() : marker.waypoints)
      points.insert(point.calls);
    points.erase(0);
    if (!points.empty()) sampling.points[name] = {points.begin(), points.end()};
  }
  return sampling;
}

const SampledProcess* following_process(const std::vector<SampledProcess>& processes, const JobPart& part) {
  const SampledProcess* longest = nullptr;
  for (const SampledProcess& process : processes) {
    if (process.rank == part.rank && (longest == nullptr || process.cpu_seconds > longest->cpu_seconds))
      longest = &process;
  }
  return longest;
}

std::optional<PartTime> time_of_part(const JobPart& part, const SampledProcess& process) {
  Vector starts;
  Vector wholes;
  for (const auto& [name, marker] : part.markers) {
    if (!marker.stop) continue;
    const std::optional<double> start = time_at(process, name, marker.start);
    const std::optional<double> stop = time_at(process, name, *marker.stop);
    if (!start || !stop || *stop <= *start) continue;
    const double windows = (part.end - marker.start.seconds) / (marker.stop->seconds - marker.start.seconds);
    starts.push_back(*start);
    wholes.push_back(part.outside + *start + windows * (*stop - *start));
  }
  return wholes.empty() ? std::nullopt : std::optional(PartTime{median(starts), median(wholes)});
}

double share_done(const JobPart& part, const SampledProcess& process) {
  double share = 0;
  for (const auto& [name, marker] : part.markers) {
    if (const auto counted = process.calls.find(name); marker.stop && counted != process.calls.end())
      share = std::max(share,
                       static_cast<double>(counted->second.total) / static_cast<double>(marker.stop->calls));
  }
  return share;
}

WholeRun whole_run_of(const JobPart& part, const SampledProcess& process, double seconds) {
  WholeRun run{.seconds = seconds};
  const std::optional<PartTime> part_time = time_of_part(part, process);
  if (!part_time) return run;
  run.from_part = part_time->whole;
  std::map<double, double> points{{0, 0}, {part.end, process.seconds}};
  for (const auto& [name, marker] : part.markers) {
    for (const Passage& point : marker.waypoints) {
      if (const std::optional<double> time = time_at(process, name, point))
        points.emplace(point.seconds, *time);
    }
  }
  double previous = 0;
  for (size_t index = 1; index <= part.intervals; ++index) {
    const double share = static_cast<double>(index) / static_cast<double>(part.intervals);
    const double time = std::max(time_along(points, share * part.end), previous + 1e-3);
    run.intervals.push_back(time - std::exchange(previous, time));
  }
  return run;
}

}  // namespace autobuild
