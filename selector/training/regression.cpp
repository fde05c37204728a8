#include "selector/training/regression.hpp"

#include <nlohmann/json.hpp>

#include "selector/model/protocol.hpp"
#include "support/files/files.hpp"

namespace autobuild {

Matrix regress_with_network(const Regression& task) {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "task.json";
  write_file(file, dump_json({{"inputs", task.inputs},
                              {"targets", task.targets},
                              {"known", task.known},
                              {"queries", task.queries}},
                             -1));
  const Command command = model_command({"regress", file}, folder.path());
  if (const Exit exit = run(command); !exit.ok()) throw_model_error(command, exit);
  return Json::parse(read_file(command.output));
}

void from_json(const Json& json, Regression& task) {
  task = {json.at("inputs"), json.at("targets"), json.at("known"), json.at("queries")};
}

}  // namespace autobuild
