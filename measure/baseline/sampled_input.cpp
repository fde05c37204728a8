#include "measure/baseline/sampled_input.hpp"

#include <fmt/core.h>

#include "measure/budget_plan.hpp"
#include "project/build/builder.hpp"
#include "project/variants/availability.hpp"
#include "support/error.hpp"
#include "support/files/hash.hpp"

namespace autobuild {
namespace {

constexpr std::string_view word_ends = " \t\n\"'=<>|&;()";

const Input* file_input(const Settings& settings) {
  const auto found =
      std::ranges::find_if(settings.declared.inputs, [](const Input& each) { return !each.files.empty(); });
  return found != settings.declared.inputs.end() ? &*found : nullptr;
}

// Replaces `file` in the command wherever it stands as a word of its own.
std::string with_another_file(const std::string& command, const std::string& file, const fs::path& other) {
  std::string marked = " " + command + " ";
  const auto ends_a_word = [&](size_t at) { return contains(word_ends, marked.substr(at, 1)); };
  for (size_t at = marked.find(file); at != std::string::npos; at = marked.find(file, at + 1)) {
    if (ends_a_word(at - 1) && ends_a_word(at + file.size())) marked.replace(at, file.size(), "{the_sample}");
  }
  return fill_placeholders(trim(marked), {{"the_sample", other}}, Syntax::shell);
}

}  // namespace

std::string matrix_of(const Settings& settings, const Values& input, const fs::path& root) {
  if (const Input* declared = file_input(settings))
    return input.contains(declared->name) ? input.at(declared->name) : declared->usual;
  Words words = split(settings.run, word_ends);
  append(words, split(settings.run, "\"'"));
  std::erase_if(words, [&](const std::string& word) {
    std::error_code ignored;
    return !fs::is_regular_file(root / word, ignored) || settings.run.starts_with(word);
  });
  if (words.empty()) {
    throw UsageError(fmt::format(
        R"(there is no matrix to sample: `{}` names no file, and the settings declare none in "inputs"; "sample" can also be a smaller command)",
        printable(settings.run, 80)));
  }
  return std::ranges::max(words, {}, [&](const std::string& word) { return fs::file_size(root / word); });
}

void share_matrices(Settings& settings, const fs::path& root) {
  if (!settings.sample || !settings.sample->run.empty()) return;
  const Input* declared = file_input(settings);
  for (const fs::path file :
       declared != nullptr ? files_of(*declared, root) : Words{matrix_of(settings, {}, root)}) {
    const fs::path inside = (root / file).lexically_normal().lexically_relative(root);
    const auto holds_it = [&](const std::string& data) { return is_within(inside, data); };
    if (!is_within(inside, "..") && std::ranges::none_of(settings.data, holds_it))
      settings.data.push_back(inside);
  }
}

const SparseMatrix& SampleStore::matrix_for(const std::string& file) {
  if (open_file_ != file) {
    observer_.activity("reading " + printable(file));
    matrix_.reset();
    matrix_ = std::make_unique<SparseMatrix>(fs::proximate(runner_.workspace().project() / file));
    open_file_ = file;
  }
  return *matrix_;
}

const MatrixShape& SampleStore::shape_for(const Values& input) {
  const std::string file = matrix_of(runner_.settings(), input, runner_.workspace().project());
  if (!shapes_.contains(file)) shapes_[file] = shape_of(matrix_for(file));
  return shapes_.at(file);
}

const SampledInput& SampleStore::sample_of(const Values& input, double fraction,
                                           std::optional<Sampler> sampler) {
  if (sampler) return make(input, fraction, *sampler);
  const MatrixShape& shape = shape_for(input);
  if (shape.rows != shape.columns) return make(input, fraction, usual_sampler);
  if (!needs_square_) {
    const Subject subject{baseline_slot, input, "", make(input, fraction, usual_sampler).stand_in};
    const Exit exit = runner_.run(subject, share_of(runner_.settings().budget, Share::sample_check)).exit;
    needs_square_ = !exit.ok() && !exit.timed_out;
    if (*needs_square_)
      observer_.note("the run " + exit.describe() + " on a sample that is not square, so " +
                     name_of(shape.square_sampler()) + " takes a square one");
  }
  return make(input, fraction, *needs_square_ ? shape.square_sampler() : usual_sampler);
}

const SampledInput& SampleStore::make(const Values& input, double fraction, Sampler sampler) {
  const Settings& settings = runner_.settings();
  const std::string file = matrix_of(settings, input, runner_.workspace().project());
  const MatrixShape& shape = shape_for(input);
  const SampleRequest request{.sampler = sampler, .fraction = fraction, .seed = seed_};
  const std::string key = hash_of(fmt::format("{} {} {}", file, name_of(request.sampler), fraction));
  if (made_.contains(key)) return made_.at(key);

  const MatrixSample sample = take_sample(matrix_for(file), request);
  const fs::path path = runner_.workspace().scratch("samples") / key / fs::path(file).filename();
  write_sample(path, matrix_->form(), sample);
  const Input* declared = file_input(settings);
  return made_[key] = {declared != nullptr ? StandIn{.inputs = {{declared->name, path}}}
                                           : StandIn{.run = with_another_file(settings.run, file, path)},
                       scale_of(shape, sample),
                       fmt::format("{} of the {} nonzeros of {}, by {}", sample.size(), shape.nonzeros,
                                   printable(file), name_of(sample.sampler))};
}

SampledInput search_sample(Runner& runner, uint64_t seed, Observer& observer) {
  const SampleSettings& wanted = *runner.settings().sample;
  if (runner.settings().workloads.size() > 1)
    throw UsageError(fmt::format(R"({}: "sample" needs one "run" command, not a list)", settings_file));
  if (!wanted.run.empty()) return {{.run = wanted.run}, {}, "`" + printable(wanted.run) + "`"};
  return SampleStore(runner, seed, observer).sample_of({}, wanted.fraction, wanted.sampler);
}

}  // namespace autobuild
