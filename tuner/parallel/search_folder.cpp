#include "tuner/parallel/search_folder.hpp"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "support/error.hpp"
#include "support/files/files.hpp"
#include "support/files/hash.hpp"
#include "support/process/node_name.hpp"
#include "tuner/trials/journal.hpp"
#include "tuner/trials/trial_runner.hpp"

namespace autobuild {
namespace {

TrialReport parse_report(const Json& line, const std::string& worker) {
  TrialReport report{worker, {line.at("configuration")}};
  if (!line.contains("trial")) return report;
  report.trial = line["trial"].get<Trial>();
  report.log = line.at("log").get<std::string>();
  Observation& seen = report.observation;
  seen.error = line.at("error");
  if (line.contains("gain")) seen.gain = line["gain"].get<double>();
  if (line.contains("twin")) seen.twin = line["twin"].get<Configuration>();
  for (const Json& file : line.value("files", Json::array()))
    seen.files[file.at(0)] = {file.at(1), file.at(2), file.at(3)};
  return report;
}

class TrialsInFolder : public SharedTrials {
 public:
  TrialsInFolder(const fs::path& folder, const Workspace& workspace)
      : workspace_(workspace),
        claims_(folder / "claims"),
        own_(folder / "reports" / (node_name() + "-" + std::to_string(std::random_device()()))) {
    fs::create_directories(claims_);
    write_file(own_, "");
  }

  bool claim(const Configuration& configuration) override {
    if (!fs::create_directory(claims_ / hash_of(dump_json(configuration)))) return false;
    write_line({{"configuration", configuration}});
    return true;
  }

  void report(const Trial& trial, const Observation& observation) override {
    Json line{{"configuration", observation.configuration},
              {"trial", trial},
              {"log", workspace_.log(trial_name(trial.number)).string()},
              {"error", observation.error}};
    line["trial"]["stored"] = trial.stored;
    if (observation.gain) line["gain"] = *observation.gain;
    if (observation.twin) line["twin"] = *observation.twin;
    for (const auto& [name, file] : observation.files)
      line["files"].push_back(Json::array({name, file.gain, file.error, file.share}));
    write_line(line);
  }

  std::vector<TrialReport> read_news() override {
    std::vector<TrialReport> news;
    for (const fs::path& file : list_folder(own_.parent_path())) {
      if (file == own_) continue;
      std::ifstream stream(file);
      stream.seekg(read_until_[file]);
      // A line that is still being written is read the next time.
      for (std::string text; std::getline(stream, text) && !stream.eof() && Json::accept(text);) {
        news.push_back(parse_report(Json::parse(text), file.filename()));
        read_until_[file] = stream.tellg();
      }
    }
    return news;
  }

  void note_adoption(const TrialReport& report, int number) override {
    std::error_code is_gone;
    fs::copy_file(report.log, workspace_.log(trial_name(number)), fs::copy_options::overwrite_existing,
                  is_gone);
  }

 private:
  void write_line(const Json& line) const {
    if (!(std::ofstream(own_, std::ios::app) << dump_json(line, -1) + "\n").flush())
      throw Failure("cannot write " + own_.string());
  }

  const Workspace& workspace_;
  fs::path claims_;
  fs::path own_;
  std::map<fs::path, std::streamoff> read_until_;
};

}  // namespace

std::unique_ptr<SharedTrials> SearchFolder::join(const Workspace& workspace) const {
  return std::make_unique<TrialsInFolder>(folder_, workspace);
}

fs::path SearchFolder::logs_of_this_process() const {
  return folder_ / "logs" / (node_name() + "-" + std::to_string(getpid()));
}

// A link is made and gets its content in one step, on a network file system too.
bool SearchFolder::hold(const std::string& name, const std::string& value) const {
  fs::create_directories(folder_);
  std::error_code is_taken;
  fs::create_symlink(value, folder_ / name, is_taken);
  return fs::read_symlink(folder_ / name, is_taken) == value;
}

void SearchFolder::note_end_of(const std::string& task) const {
  if (std::error_code is_free; fs::read_symlink(folder_ / "coordinator", is_free) == task)
    fs::remove(folder_ / "coordinator");
}

void SearchFolder::close() const { write_file(folder_ / "closed", ""); }

// This lists the folder, because a network file system caches the answer that a name is missing.
bool SearchFolder::is_closed() const { return is_among(folder_ / "closed", list_folder(folder_)); }

}  // namespace autobuild
