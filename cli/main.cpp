#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/manual.hpp"
#include "cli/output.hpp"
#include "project/confinement.hpp"
#include "project/sample_settings.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/spelling.hpp"

namespace autobuild {
namespace {

using Handler = int (*)(const Arguments&);

std::string example_of(const std::string& command) {
  static const std::map<std::string, std::string> examples{
      {"tune", R"(--run "./app input" --budget 2m)"},
      {"exec", "-- make -j8"},
      {"export", "--format cmake --output tuned.cmake"},
      {"check", "--budget 2m --junit autobuild.xml"},
      {"merge", "results/zen4 results/icelake"},
      {"report", "--output report.html"},
      {"plan", "--budget 2m"},
      {"run", "n=5000"},
      {"profile", R"(--run "./app input")"},
      {"recommend", R"(--run "./app input" --top 3)"},
      {"machine", "--json > this-machine.json"},
      {"sample", "big.mtx.gz --fraction 0.1 --output small.mtx"},
      {"predict", "n=1e9 threads=16"},
      {"replay", "7 --explain"},
      {"init", R"(--run "./app input")"},
      {"doctor", "--json"},
      {"clean", "--workspace /scratch/me"},
      {"collect", "projects/ --output rows/"},
      {"train", "rows/ --output model.json"},
      {"eval", "rows/ --test other-rows/"},
      {"manual", "bash > ~/.local/share/bash-completion/completions/autobuild"}};
  return "autobuild " + command + " " + examples.at(command);
}

CommandHelp help_of(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), example_of(command.get_name()), {}};
  for (const CLI::Option* option : command.get_options()) {
    if (!option->nonpositional() || option->get_group().empty()) continue;
    FlagHelp& flag = help.flags.emplace_back(FlagHelp{
        {}, option->get_expected_min() == 0 ? "" : option->get_type_name(), option->get_description()});
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
  }
  return help;
}

class Parser {
 public:
  explicit Parser(const Words& words) {
    app_.set_version_flag("--version", "autobuild " AUTOBUILD_VERSION);
    app_.footer("Start with: autobuild tune --run \"./app input\"");
    app_.require_subcommand(1);
    // It may be called in a loop, and declaring the others takes most of a millisecond.
    if (!words.empty() && words[0] == "run") {
      add_run_command();
      return;
    }
    add_tuning_commands();
    add_lock_commands();
    add_plan_command();
    add_run_command();
    add_large_job_commands();
    add_other_commands();
    add_learning_commands();
    add("manual", "Print the man page, or the completions for bash or zsh", nullptr)
        .add_option("kind", arguments_.format)
        ->required()
        ->check(CLI::IsMember({"man", "bash", "zsh"}));
  }

  int run(Words words) {
    // Split here, so that the user's own command reaches `exec` untouched.
    if (!words.empty() && words[0] == "exec") {
      auto start = words.begin() + 1;
      while (start < words.end() && *start != "--" && start->starts_with('-'))
        start += *start == "--processor" && start + 1 < words.end() ? 2 : 1;
      arguments_.command.assign(start + (start != words.end() && *start == "--" ? 1 : 0), words.end());
      words.erase(start, words.end());
    }
    if (!words.empty() && words[0] == "help")
      words = words.size() > 1 ? Words{words[1], "--help"} : Words{"--help"};
    const bool json = is_among("--json", words);
    try {
      if (!words.empty() && !words[0].starts_with('-') && !is_among(words[0], names_)) {
        throw UsageError("unknown command \"" + printable(words[0]) + "\"; did you mean \"" +
                         nearest_word(words[0], names_) + "\"?");
      }
      if (words.empty()) return std::cerr << app_.help(), 2;
      app_.parse(Words(words.rbegin(), words.rend()));
      if (handler_ == nullptr) return print_manual();
      if (arguments_.slurm) forward_flags();
      if (handler_ != exec_command && handler_ != run_command) catch_interrupts();
      return handler_(arguments_);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ExtrasError&) {
      return report_error(describe_extra(), 2, json);
    } catch (const CLI::ParseError& error) {
      return report_error(std::string(error.what()) + "; see --help", 2, json);
    } catch (const UsageError& error) {
      return report_error(error.what(), 2, json);
    } catch (const Interrupted& interruption) {
      return report_error("interrupted", 128 + interruption.signal, json);
    } catch (const std::exception& error) {
      return report_error(error.what(), 1, json);
    }
  }

 private:
  std::string describe_extra() const {
    const std::string extra = printable(app_.remaining(true).at(0));
    if (!extra.starts_with('-'))
      return "unexpected argument \"" + extra + "\"; a command with spaces needs quotes";
    Words flags{"--help"};
    for (const CLI::App* command : app_.get_subcommands()) {
      for (const CLI::Option* option : command->get_options()) flags.push_back(option->get_name());
    }
    return "unknown flag " + extra + "; did you mean " + nearest_word(extra, flags) + "?";
  }

  int print_manual() const {
    std::vector<CommandHelp> commands;
    commands.reserve(names_.size());
    for (const std::string& name : names_) commands.push_back(help_of(*app_.get_subcommand(name)));
    std::cout << manual(arguments_.format, commands);
    return 0;
  }

  void forward_flags() {
    for (const CLI::Option* option : app_.get_subcommands().front()->get_options()) {
      const std::string name = option->get_name();
      if (!option->nonpositional() ||
          matches_any(name, "--slurm --partition --constraint --json --workspace --output --summary --junit"))
        continue;
      for (const std::string& value : option->results())
        append(arguments_.forwarded,
               option->get_expected_min() == 0 ? Words{name + "=" + value} : Words{name, value});
    }
  }

  CLI::Option* add_cluster(CLI::App& command, const std::string& description) {
    CLI::Option* slurm = command.add_flag("--slurm", arguments_.slurm, description);
    command
        .add_option("--partition", arguments_.partitions, "One for each processor type, such as zen4,icelake")
        ->type_name("LIST")
        ->allow_extra_args(false)
        ->needs(slurm);
    command
        .add_option("--constraint", arguments_.constraints,
                    "Node features that make one processor type; can be repeated")
        ->type_name("TEXT")
        ->allow_extra_args(false)
        ->needs(slurm);
    return slurm;
  }

  CLI::App& add(const std::string& name, const std::string& description, Handler handler) {
    names_.push_back(name);
    CLI::App& command = *app_.add_subcommand(name, description);
    command.callback([this, handler] { handler_ = handler; });
    command.footer("Example: " + example_of(name));
    if (handler != exec_command && handler != nullptr)
      command.add_flag("--json", arguments_.json, "Print one JSON document");
    return command;
  }

  void add_commands(CLI::App& command) {
    command.add_option("--run", arguments_.run, "The workload, as shell text")->type_name("CMD");
    command.add_option("--build", arguments_.build, "The build command, if it is not the detected one")
        ->type_name("CMD");
  }

  void add_workspace(CLI::App& command) {
    command.add_option("--jobs,-j", arguments_.jobs, "Compilations at once (default: all processors)")
        ->check(CLI::Range(1, 4096).description(""));
    command.add_option("--workspace", arguments_.workspace, "Where to build (default: the cache folder)")
        ->type_name("DIR");
    command.add_flag_callback(
        "--unconfined", [] { setenv(unconfined_variable, "1", 1); },
        "Go on where the kernel cannot keep candidates out of your files");
  }

  CLI::App& add_project_command(const std::string& name, const std::string& description, Handler handler) {
    CLI::App& command = add(name, description, handler);
    add_commands(command);
    command
        .add_option("--configure", arguments_.configure,
                    "The configure command, if it is not the detected one")
        ->type_name("CMD");
    command
        .add_option("--launcher", arguments_.launcher, "What starts the workload, such as \"mpirun -n 4\"")
        ->type_name("CMD");
    command.add_option("--pin", arguments_.pin, "Processors to run on, such as 0-3")->type_name("LIST");
    command.add_option("--compilers", arguments_.compilers, "Only these, such as gcc-12,clang-19")
        ->type_name("LIST");
    command.add_option("--model", arguments_.model, "A model that `train` wrote")->type_name("FILE");
    add_workspace(command);
    return command;
  }

  void add_sampler(CLI::App& command) {
    command
        .add_option("--sampler", arguments_.sampler,
                    join(sampler_names(), ", ") + " (default: by the matrix)")
        ->type_name("NAME");
  }

  void add_seed(CLI::App& command) {
    command.add_option("--seed", arguments_.seed, "Seeds the random choices");
  }

  void add_verification(CLI::App& command) {
    command.add_option("--tolerance", arguments_.tolerance,
                       "Let numbers in the output differ by this, relative or absolute");
    command.add_flag("--unverified", arguments_.unverified,
                     "Go on even if the run leaves nothing to compare");
  }

  void add_ci_files(CLI::App& command) {
    command.add_option("--summary", arguments_.summary, "Write the result there as Markdown")
        ->type_name("FILE");
    command.add_option("--junit", arguments_.junit, "Write the result there as JUnit XML")->type_name("FILE");
  }

  void add_processor(CLI::App& command) {
    command.add_option("--processor", arguments_.processor, "Build for this processor type of the lock")
        ->type_name("NAME");
  }

  void add_tuning_commands() {
    CLI::App& tune =
        add_project_command("tune", "Find, verify and confirm a faster build of this project", tune_command);
    tune.add_option("--budget", arguments_.budget, "Wall time for it all (default: 10m)")->type_name("TIME");
    tune.add_option("--trials", arguments_.trials, "The most configurations to try")
        ->check(CLI::Range(0, 1000).description(""));
    tune.add_option("--sample", arguments_.sample,
                    "Search on this share of the matrix, or on this smaller command")
        ->type_name("0.1|CMD");
    add_sampler(tune);
    add_verification(tune);
    tune.add_flag("--dry-run", arguments_.dry_run,
                  "List the options and what the budget will buy, and try none");
    add_seed(tune);
    add_ci_files(tune);
    add_cluster(tune, "Tune on each partition of a Slurm cluster, into one lock")->excludes("--dry-run");
    tune.add_option("--results", arguments_.results)->group("");  // for the tasks of --slurm
  }

  void add_lock_commands() {
    add_processor(
        add("exec", "Run your build command with the locked configuration: exec -- make", exec_command));

    CLI::App& exported =
        add("export", "Write the locked configuration, or the plan, as a file that needs no autobuild",
            export_command);
    exported.add_option("--format", arguments_.format, "The build system, or header for the plan")
        ->type_name("cmake|make|shell|meson|header")
        ->required();
    exported.add_option("--prefix", arguments_.prefix, "Of the names in a header (default: autobuild_plan)")
        ->type_name("NAME");
    exported.add_option("--output,-o", arguments_.output, "Where to (default: standard output)")
        ->type_name("FILE");
    add_processor(exported);

    CLI::App& check =
        add("check", "Rebuild from the lock, verify the output, and test that the gain holds", check_command);
    check.add_option("--budget", arguments_.budget, "The most wall time (default: the lock's)")
        ->type_name("TIME");
    add_ci_files(check);
    add_workspace(check);
    add_seed(check);

    add("merge", "Take in the entries of other machines' locks, or settle git's conflict in the lock",
        merge_command)
        .add_option("locks", arguments_.paths,
                    "Locks, or folders that have one (default: the conflict's two sides)");
  }

  void add_plan_command() {
    CLI::App& plan = add("plan", "Learn which variant and platform is fastest for which input", plan_command);
    add_commands(plan);
    plan.add_option("--budget", arguments_.budget, "Wall time for it all (default: 10m)")->type_name("TIME");
    plan.add_option("--trials", arguments_.trials, "The most inputs to measure (default: 50)")
        ->check(CLI::Range(1, 200).description(""));
    plan.add_option("--test", arguments_.test_inputs,
                    "Then score the plan on so many random inputs, outside the budget")
        ->check(CLI::Range(0, 1000).description(""));
    plan.add_option("--sample", arguments_.sample, "Search on this share of each matrix")->type_name("0.1");
    add_sampler(plan);
    add_verification(plan);
    add_workspace(plan);
    add_seed(plan);
  }

  void add_run_command() {
    CLI::App& run = add("run", "Run the plan's variant for an input: run n=5000", run_command);
    run.add_option("inputs", arguments_.paths, "NAME=VALUE for each input");
    run.add_flag("--explore", arguments_.explore, "Now and then run a near rival instead, to learn of it");
    run.add_flag("--dry-run", arguments_.dry_run, "Only say what would run; --json implies it");
    run.add_flag("--rebuild", arguments_.rebuild, "Build the variant again, though no source has changed");
    run.add_option("--end", arguments_.end, "Where a chain of calls must leave its data (default: host)")
        ->type_name("PLACE");
    add_workspace(run);
  }

  void add_large_job_commands() {
    CLI::App& machine =
        add("machine", "Measure this machine's memory, cores, disk and devices", machine_command);
    machine.add_option("--budget", arguments_.budget, "About how long to take (default: 20s)")
        ->type_name("TIME");
    machine
        .add_option("--workspace", arguments_.workspace,
                    "A folder on the disk to measure (default: the cache folder)")
        ->type_name("DIR");

    CLI::App& sample = add("sample", "Describe a sparse matrix or graph, and shrink it", sample_command);
    sample.add_option("file", arguments_.paths, "Matrix Market or an edge list, plain or gzipped")
        ->required()
        ->expected(1);
    sample.add_option("--fraction", arguments_.fraction, "Of the nonzeros (default: 0.1)")
        ->type_name("SHARE");
    add_sampler(sample);
    sample
        .add_option("--cache", arguments_.cache, "Sample for the miss ratio in such a cache, such as 32KiB")
        ->type_name("SIZE");
    sample.add_flag("--exact", arguments_.exact, "Also simulate that cache for the whole matrix");
    sample
        .add_option("--workers", arguments_.workers,
                    "Threads or lanes, for the scale of the time (default: all processors)")
        ->check(CLI::Range(1, 100000000).description(""));
    sample.add_option("--output,-o", arguments_.output, "Where to write the sample")->type_name("FILE");
    add_seed(sample);

    CLI::App& predict =
        add("predict", "Predict the time of a large run from a few small ones", predict_command);
    predict.add_option("inputs", arguments_.paths,
                       "NAME=VALUE for the size, other inputs, variants and threads");
    add_commands(predict);
    predict
        .add_option("--processor", arguments_.processor,
                    "For this measured processor type, or this file of `machine`")
        ->type_name("NAME");
    predict.add_option("--memory", arguments_.memory, "What the job may use (default: all of the machine's)")
        ->type_name("SIZE");
    predict.add_option("--budget", arguments_.budget, "The most wall time (default: 10m)")->type_name("TIME");
    add_sampler(predict);
    add_workspace(predict);
    add_seed(predict);
  }

  void add_other_commands() {
    const auto count = CLI::Range(1, 1000).description("");
    add("report", "Write one HTML page about the last tuning and the plan", report_command)
        .add_option("--output,-o", arguments_.output, "Where to (default: .autobuild/report.html)")
        ->type_name("FILE");
    add_project_command("profile", "Show the program's features, and which the model uses", profile_command)
        .add_option("--cache", arguments_.cache, "Also give the miss ratio in a cache of this size")
        ->type_name("SIZE");
    CLI::App& recommend =
        add_project_command("recommend", "Show the network's picks without trying them", recommend_command);
    recommend.add_option("--processor", arguments_.processor, "For this processor type")->type_name("NAME");
    recommend.add_option("inputs", arguments_.paths, "NAME=VALUE, for the input to rank the platforms on");
    recommend.add_option("--top", arguments_.top, "How many picks (default: 5)")->check(count);

    CLI::App& replay = add("replay", "Build and run one trial of the last tuning again", replay_command);
    replay.add_option("trial", arguments_.trial, "Its number")->required();
    replay.add_flag("--explain", arguments_.explain, "Find the flag and the file behind a wrong output");
    add_workspace(replay);
    add_commands(add("init", "Write a starting autobuild.json", init_command));
    add("doctor", "Say what this machine has, and how to get the rest", doctor_command);
    add("clean", "Free the workspaces that are not in use", clean_workspaces_command)
        .add_option("--workspace", arguments_.workspace, "Those in this folder")
        ->type_name("DIR");
  }

  void add_learning_commands() {
    const auto count = CLI::Range(1, 1000).description("");
    CLI::App& collect = add("collect", "Measure many projects into a dataset", collect_command);
    collect.add_option("folders", arguments_.paths, "Projects with an autobuild.json, or folders of them")
        ->required();
    collect.add_option("--output,-o", arguments_.output, "The dataset's folder (default: your own)")
        ->type_name("DIR");
    collect
        .add_option("--configurations", arguments_.configurations,
                    "For each project: 32 common ones, then the least certain (default: 36)")
        ->check(count);
    collect.add_option("--rounds", arguments_.rounds, "Timed runs of each, in two sets (default: 10)")
        ->check(count);
    collect.add_flag("--profile-only", arguments_.profile_only, "Only add features to existing timings");
    add_workspace(collect);
    add_seed(collect);
    add_cluster(collect, "Spread the projects over Slurm job arrays");

    CLI::App& train = add("train", "Fit a model to datasets", train_command);
    train.add_option("--output,-o", arguments_.output, "The model's file (default: the one that tune uses)")
        ->type_name("FILE");
    train.add_flag("--force", arguments_.force, "Replace the model in use even if it does better");
    train.add_option("datasets", arguments_.paths,
                     "Files or folders (default: the shipped data and your own)");
    add_seed(train);

    CLI::App& eval = add("eval", "Compare the network with simpler methods on unseen programs", eval_command);
    eval.add_option("datasets", arguments_.paths, "Files or folders (default: the shipped data)");
    eval.add_option("--test", arguments_.test, "Score on this dataset, and only train on the others")
        ->type_name("PATH");
    eval.add_flag("--plans", arguments_.plans, "Compare the learners of plans instead, on collected plans")
        ->excludes("--test");
    add_seed(eval);
  }

  CLI::App app_{"Finds the compiler and flags that make a C, C++ or Fortran project fastest.", "autobuild"};
  Arguments arguments_;
  Handler handler_ = nullptr;
  Words names_;
};

}  // namespace
}  // namespace autobuild

int main(int argc, char** argv) {
  const autobuild::Words words(argv + 1, argv + argc);
  return autobuild::Parser(words).run(words);
}
