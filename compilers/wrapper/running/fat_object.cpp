#include "compilers/wrapper/running/fat_object.hpp"

#include "compilers/wrapper/commands/link_inputs.hpp"
#include "compilers/wrapper/running/subprocess.hpp"
#include "support/error.hpp"
#include "support/files/files.hpp"

namespace autobuild {
namespace {

// A fat object ends with the size of its LTO part, written in this many characters, followed by the mark.
constexpr size_t size_width = 20;

std::string lto_mark(const Recipe& recipe) {
  return " bytes for LTO by " + std::string(name_of(recipe.family)) + " " + recipe.compiler_version + "\n";
}

}  // namespace

std::string fat_object(const std::string& ordinary, const std::string& lto, const Recipe& recipe) {
  const std::string size = std::to_string(lto.size());
  return ordinary + lto + std::string(size_width - size.size(), ' ') + size + lto_mark(recipe);
}

std::optional<ObjectPlace> lto_part(const ObjectPlace& object, const Recipe& recipe) {
  const std::string mark = lto_mark(recipe);
  if (object.size < size_width + mark.size()) return std::nullopt;
  const uint64_t end = object.size - size_width - mark.size();
  const std::string ending = read_bytes(object.file, object.offset + end, size_width + mark.size());
  const uint64_t size = std::strtoull(ending.c_str(), nullptr, 10);
  if (!ending.ends_with(mark) || size > end) return std::nullopt;
  return ObjectPlace{object.name, object.file, object.offset + end - size, size};
}

// Each copy keeps its file name, because linker scripts and options such as --exclude-libs refer to that.
fs::path LtoInputs::new_place(const std::string& name) { return scratch_ / std::to_string(++places_) / name; }

fs::path LtoInputs::extract(const ObjectPlace& object) {
  const ObjectPlace part = lto_part(object, recipe_).value_or(object);
  fs::path copy = new_place(part.name);
  write_file(copy, read_bytes(part.file, part.offset, part.size));
  return copy;
}

std::optional<fs::path> LtoInputs::copy_of(const fs::path& input) {
  const auto is_fat = [&](const ObjectPlace& object) { return lto_part(object, recipe_).has_value(); };
  const std::vector<ObjectPlace> members = archive_members(input);
  if (members.empty()) {
    const ObjectPlace object{input.filename(), input, 0, fs::file_size(input)};
    return is_fat(object) ? std::optional(extract(object)) : std::nullopt;
  }
  if (std::ranges::none_of(members, is_fat)) return std::nullopt;
  fs::path archive = new_place(input.filename());
  fs::create_directories(archive.parent_path());
  Words arguments{"qcs", archive};
  for (const ObjectPlace& member : members) arguments.push_back(extract(member));
  if (run_tool(tool_command(recipe_.archiver, arguments)) != 0)
    throw Failure("cannot prepare " + input.string() + " for LTO");
  return archive;
}

Words LtoInputs::arguments_for(const CommandLine& line) {
  return substitute_link_inputs(line, [&](const fs::path& input) {
    const auto [entry, is_new] = copies_.try_emplace(input);
    if (is_new) entry->second = copy_of(input);
    return entry->second;
  });
}

void LtoInputs::restore_dependencies(const CommandLine& line) const {
  const fs::path file = link_dependency_file(line);
  if (places_ == 0 || !fs::is_regular_file(file)) return;
  std::string text = read_file(file);
  for (const auto& [input, copy] : copies_) {
    if (copy) text = replace_all(text, copy->string(), replace_all(input, " ", "\\ "));
  }
  write_file(file, text);
}

}  // namespace autobuild
