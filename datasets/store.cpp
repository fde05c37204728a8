#include "datasets/store.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <limits>
#include <random>

#include "datasets/format.hpp"
#include "datasets/merging.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/files/locations.hpp"
#include "support/process/interrupt.hpp"
#include "support/text/text.hpp"

namespace autobuild {
namespace {

constexpr size_t longest_line = 1 << 20;
constexpr size_t most_warnings_per_file = 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string file_name_part(std::string text) {
  text.resize(std::min<size_t>(text.size(), 80));
  for (char& c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  return text;
}

// A file that two sources name is listed once.
std::vector<fs::path> files_of(const std::vector<fs::path>& sources) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  const auto add = [&](const fs::path& file) {
    if (seen.insert(fs::canonical(file)).second) files.push_back(file);
  };
  std::error_code ignored;
  for (const fs::path& source : sources) {
    if (fs::is_regular_file(source, ignored)) {
      add(source);
    } else if (fs::is_directory(source, ignored)) {
      for (const fs::path& entry : list_folder(source)) {
        if (entry.extension() == ".jsonl" && fs::is_regular_file(entry, ignored)) add(entry);
      }
    } else {
      throw UsageError(source.string() + ": no such dataset file or folder");
    }
  }
  return files;
}

// Reads the next line, without a byte-order mark or surrounding space. Of a line that is too long, only a
// little more than the limit is kept in memory.
std::optional<std::string_view> next_line(std::istream& stream, std::string& buffer) {
  stream.getline(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  const auto size = static_cast<size_t>(stream.gcount());
  if (size == 0 || stream.bad()) return std::nullopt;
  std::string_view line(buffer.data(), size);
  if (stream.fail()) {
    stream.clear();
    stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    return line;
  }
  if (!stream.eof()) line.remove_suffix(1);
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return trim(line);
}

class Loader {
 public:
  void read(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    size_t number = 0;
    size_t damaged = 0;
    while (const auto line = next_line(stream, buffer_)) {
      throw_if_interrupted();
      ++number;
      try {
        if (!line->empty()) add(*line, fmt::format("{}, line {}", file.string(), number));
      } catch (const UsageError& error) {
        if (++damaged <= most_warnings_per_file) warnings_.emplace_back(error.what());
      }
    }
    if (!stream.eof()) warnings_.push_back(fmt::format("{}: {}", file.string(), std::strerror(errno)));
    if (damaged > most_warnings_per_file) {
      warnings_.push_back(fmt::format("{}: {}", file.string(),
                                      counted(damaged - most_warnings_per_file, "more damaged line")));
    }
  }

  Dataset finish() const {
    Dataset dataset{.warnings = warnings_};
    for (const auto& [key, pile] : piles_) {
      const auto& [program, type] = key;
      const auto described = processors_.find(type);
      if (described == processors_.end()) {
        dataset.warnings.push_back(
            fmt::format("{}: no profile line describes the processor type {}; left out {}", pile.origin,
                        printable(type), counted(pile.measurements.size(), "measurement")));
        continue;
      }
      dataset.records.push_back({.program = program,
                                 .processor = pile.processor.value_or(described->second),
                                 .features = merge_features(pile.profiles),
                                 .baseline_seconds = pile.baseline_seconds,
                                 .measurements = merge_measurements(pile.measurements),
                                 .origin = origins_.contains(program) ? origins_.at(program) : Origin(),
                                 .functions = pile.functions});
    }
    Hasher hasher;
    for (const std::string& hash : line_hashes_) hasher.add(hash);
    dataset.digest = hasher.digest();
    return dataset;
  }

 private:
  // All lines about one program on one processor type.
  struct Pile {
    std::string origin;  // of the first
    std::optional<Processor> processor;
    std::vector<Features> profiles;
    std::vector<double> baseline_seconds;
    std::vector<Measurement> measurements;
    std::vector<FunctionRow> functions;
  };

  void add(std::string_view text, const std::string& origin) {
    if (text.size() > longest_line) throw UsageError(origin + ": longer than the limit of 1 MiB");
    const DatasetLine line = parse_dataset_line(text, origin);
    // A line that appears twice, as when a file was copied, counts once.
    if (!line_hashes_.insert(hash_of(text)).second) return;
    Pile& pile =
        piles_.try_emplace({line.program, line.processor_type}, Pile{.origin = origin}).first->second;
    if (const auto* profile = std::get_if<ProfileLine>(&line.content)) {
      processors_.emplace(line.processor_type, profile->processor);
      origins_[line.program] = std::max(origins_[line.program], profile->origin);
      pile.processor = profile->processor;
      pile.profiles.push_back(profile->features);
      std::ranges::copy(profile->baseline_seconds, std::back_inserter(pile.baseline_seconds));
      std::ranges::copy(profile->functions, std::back_inserter(pile.functions));
    } else {
      pile.measurements.push_back(std::get<Measurement>(line.content));
    }
  }

  std::string buffer_ = std::string(longest_line + 16, '\0');  // with room for a byte-order mark and CRLF
  std::map<std::pair<std::string, std::string>, Pile> piles_;
  std::map<std::string, Processor> processors_;
  std::map<std::string, Origin> origins_;  // one for a program, on whichever processor type it was given
  std::set<std::string> line_hashes_;      // sorted, so that the digest ignores how lines are filed
  std::vector<std::string> warnings_;
};

}  // namespace

fs::path shipped_dataset() { return shipped("measurements"); }

fs::path user_dataset() { return data_home() / "dataset"; }

bool Dataset::has_rows(const std::string& program, const std::string& processor_type) const {
  return std::ranges::any_of(records, [&](const ProgramRecord& record) {
    return record.program == program && record.processor.type() == processor_type &&
           std::ranges::any_of(record.measurements, &Measurement::keeps_semantics);
  });
}

fs::path store_record(const fs::path& dataset, const ProgramRecord& record) {
  // Random, because clocks and process numbers repeat between the nodes that share a file system.
  std::random_device random;
  fs::path file = dataset / fmt::format("{}.{}.{:08x}{:08x}.jsonl", file_name_part(record.program),
                                        file_name_part(record.processor.type()), random(), random());
  write_atomically(file, format_record(record));
  return file;
}

Dataset load_dataset(const std::vector<fs::path>& sources) {
  Loader loader;
  for (const fs::path& file : files_of(sources)) loader.read(file);
  return loader.finish();
}

}  // namespace autobuild
