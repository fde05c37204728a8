#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "sparse/miss_ratio.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text/sizes.hpp"

namespace autobuild {
namespace {

struct SampleArguments {
  bool json = false;
  std::string file;
  std::string fraction = "0.1";
  std::optional<std::string> sampler;
  std::optional<std::string> cache;
  bool exact = false;
  std::optional<int> workers;
  std::string output;
  uint64_t seed = 1;
};

void print_sampling(const Json& result, const MatrixShape& shape, const SampleArguments& arguments) {
  fmt::print("A {} matrix of {} by {}, with {} nonzeros.\n\n", shape.is_skewed() ? "skewed" : "uniform",
             shape.rows, shape.columns, shape.nonzeros);
  print_section(
      "Rows",
      {fmt::format("{:.3g} nonzeros on average (±{:.0f}%), {} in the median and {} at most; {} are empty",
                   shape.row_mean, 100 * shape.row_variation, shape.row_median, shape.row_longest,
                   shape.empty_rows)});
  print_section("Structure",
                {fmt::format("{:.0f}% on well-filled diagonals{}", 100 * shape.diagonal_share,
                             shape.rows == shape.columns
                                 ? fmt::format("; clustering coefficient {:.2f}", shape.clustering)
                                 : "")});
  const Json& sample = result["sample"];
  print_section(
      "Sample",
      {fmt::format("{} nonzeros ({:.3g}%) in {} rows, by {}", sample["nonzeros"].get<uint64_t>(),
                   100 * sample["fraction"].get<double>(), sample["rows"].get<uint64_t>(),
                   result["sampler"].get<std::string>()),
       fmt::format(
           "multiply a product's time on the sample by {:.3g} to get its time on the whole matrix with {}",
           sample["scale"].get<double>(), counted(sample["workers"], "worker"))});
  Words misses{fmt::format("{:.1f}% of the reads of x, in a cache of {}, predicted from a sample",
                           100 * result["miss_ratio"].get<double>(), format_size(result["cache_bytes"]))};
  if (const Json& interval = result["miss_ratio_interval"]; !interval.is_null())
    misses.push_back(fmt::format("95% interval {:.1f}% to {:.1f}%", 100 * interval["low"].get<double>(),
                                 100 * interval["high"].get<double>()));
  if (arguments.exact)
    misses.push_back(
        fmt::format("{:.1f}% by simulating the whole", 100 * result["exact_miss_ratio"].get<double>()));
  print_section("Misses", misses);
  if (sample["nonzeros"] < 2000) print_section("Caution", {"so small a sample says little of the whole"});
  if (shape.rows == shape.columns && !keeps_square(sampler_named(result["sampler"], "")))
    print_section("Shape", {"the sample is neither square nor symmetric; --sampler " +
                            name_of(shape.square_sampler()) + " keeps both"});
  print_section("Written", {arguments.output.empty() ? "nothing; --output FILE keeps the sample"
                                                     : printable(arguments.output)});
}

void add_miss_ratio(const SparseMatrix& matrix, SampleRequest request, const SampleArguments& arguments,
                    Json& result) {
  // A rewired sample has a smaller x, and so says nothing of the whole one's misses.
  const bool by_rows = arguments.sampler && request.sampler != Sampler::rewired_blocks;
  if (!by_rows) request.sampler = Sampler::stratified_rows;
  const std::optional<MissRatio> by_lines = by_rows ? std::nullopt : miss_ratio_from_lines(matrix, request);
  result["cache_bytes"] = request.cache_bytes;
  result["miss_ratio"] = by_lines ? by_lines->estimate
                                  : estimate_miss_ratio(take_sample(matrix, request), matrix.columns(),
                                                        matrix.nonzeros(), request.cache_bytes);
  result["miss_ratio_interval"] = by_lines ? Json{{"low", by_lines->low}, {"high", by_lines->high}} : Json();
  if (arguments.exact) result["exact_miss_ratio"] = exact_miss_ratio(matrix, request.cache_bytes);
}

int sample_command(const SampleArguments& arguments) {
  const fs::path file = arguments.file;
  SampleRequest request{.fraction = parse_fraction(arguments.fraction, "--fraction"), .seed = arguments.seed};
  if (arguments.cache) request.cache_bytes = parse_size(*arguments.cache, "--cache");
  if (arguments.sampler) request.sampler = sampler_named(*arguments.sampler, "--sampler");
  std::error_code ignored;
  if (fs::equivalent(file, arguments.output, ignored))
    throw UsageError("--output is the matrix itself, which would be lost");
  if (fs::is_directory(arguments.output))
    throw UsageError(arguments.output + " is a folder; --output names a file");

  const SparseMatrix matrix(file);
  const MatrixShape shape = shape_of(matrix);
  if (matrix.form().edge_list &&
      (lowercase(arguments.output).ends_with(".mtx") || lowercase(arguments.output).ends_with(".mtx.gz")))
    throw UsageError("the sample of an edge list is an edge list, so --output must not end in .mtx");
  Json result = shape;
  add_miss_ratio(matrix, request, arguments, result);
  if (!arguments.sampler && !arguments.cache) request.sampler = usual_sampler;
  const MatrixSample sample = take_sample(matrix, request);
  const int workers = arguments.workers.value_or(usable_processors());
  result["sampler"] = name_of(sample.sampler);
  result["sample"] = {{"rows", sample.rows()},
                      {"nonzeros", sample.size()},
                      {"fraction", static_cast<double>(sample.size()) / static_cast<double>(shape.nonzeros)},
                      {"workers", workers},
                      {"scale", scale_of(shape, sample).factor(workers)},
                      {"file", arguments.output.empty() ? Json() : Json(arguments.output)}};
  if (!arguments.output.empty()) write_sample(arguments.output, matrix.form(), sample);
  arguments.json ? print_document(result) : print_sampling(result, shape, arguments);
  return 0;
}

}  // namespace

void add_sample_command(Parser& parser) {
  const auto [command, arguments] =
      parser.add("sample", "Describe a sparse matrix or graph, and take a sample of it",
                 "big.mtx.gz --fraction 0.1 --output small.mtx", sample_command);
  command.add_option("file", arguments.file, "Matrix Market or an edge list, plain or gzipped")->required();
  command.add_option("--fraction", arguments.fraction, "The share of the nonzeros to keep (default: 0.1)")
      ->type_name("SHARE");
  add_sampler_option(command, arguments.sampler);
  command
      .add_option("--cache", arguments.cache,
                  "Sample for the miss ratio in a cache of this size, such as 32KiB")
      ->type_name("SIZE");
  command.add_flag("--exact", arguments.exact, "Also simulate that cache for the whole matrix");
  command
      .add_option("--workers", arguments.workers,
                  "The threads or GPU lanes to scale the time for (default: all processors)")
      ->check(between(1, 100000000));
  command.add_option("--output,-o", arguments.output, "Where to write the sample")->type_name("FILE");
  add_seed_option(command, arguments.seed);
}

}  // namespace autobuild
