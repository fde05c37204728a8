#include "measure/profiling/function_code.hpp"

#include "features/disassembly.hpp"
#include "features/remarks.hpp"
#include "features/symbols.hpp"
#include "measure/profiling/function_samples.hpp"
#include "support/files/files.hpp"

namespace autobuild {

namespace {

fs::path remarks_folder(const Workspace& workspace, const std::string& slot) {
  return workspace.scratch("remarks") / slot;
}

}  // namespace

std::map<std::string, CodeFeatures> code_of_functions(const std::set<std::string>& names,
                                                      const std::set<fs::path>& binaries,
                                                      Workspace& workspace, const std::string& slot) {
  workspace.activate(slot);
  std::map<std::string, Words> listings;
  for (const fs::path& binary : binaries) {
    Words symbols;
    for (const FunctionSymbol& function : functions_in(binary)) {
      if (!contains(function.name, ".cold") && names.contains(source_name(function.name)))
        symbols.push_back(function.name);
    }
    for (const auto& [symbol, text] : disassemble(binary, symbols))
      listings[source_name(symbol)].push_back(text);
  }
  std::map<std::string, CodeFeatures> code = describe_code(listings, workspace.scratch("sampling"));
  for (const fs::path& file : list_folder(remarks_folder(workspace, slot))) {
    for (auto& [name, remarks] : read_remarks(file)) {
      if (code.contains(name) && !code[name].empty()) code[name].merge(remarks);
    }
  }
  return code;
}

fs::path fresh_remarks_folder(const Workspace& workspace, const std::string& slot) {
  reset_folder(remarks_folder(workspace, slot));
  return remarks_folder(workspace, slot);
}

void gather_own_remarks(const PreparedProject& project, const std::set<fs::path>& sources) {
  Workspace& workspace = *project.workspace;
  Words touch{"touch", "-c", "--"};
  for (const BuildStep& unit : units_of(project.builder->baseline_steps())) {
    if ((sources.empty() || sources.contains(unit.source)) && is_within(unit.source, workspace.tree()))
      touch.push_back(unit.source.lexically_relative(workspace.tree()));
  }
  const BuildOrder copy{.slot = "remarks",
                        .recipe = {.remarks = fresh_remarks_folder(workspace, baseline_slot)},
                        .log = workspace.log("remarks")};
  const Seconds limit = 10 * project.baseline.costs.build + Seconds(30);
  Builder& builder = *project.builder;
  if (builder.build({copy}, now() + limit).front().failure.empty())
    builder.run_in_build(copy.slot, shell_join(touch) + "\n" + builder.commands().build, copy.log, limit);
  workspace.discard(copy.slot);
}

}  // namespace autobuild
