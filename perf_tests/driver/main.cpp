// spalier-bench: a Google Benchmark for each matrix and operation. Its counters carry every
// contender's figures to the JSON file, and a reporter prints them as a table.
#include "driver/json_output.hpp"
#include "driver/loader.hpp"
#include "driver/machine.hpp"
#include "driver/mirror.hpp"

#include <filesystem>
#include <iostream>
#include <utility>

namespace spalier::bench {
namespace {

void export_counters(const Result& result, const Case& one, benchmark::State& state) {
  state.counters = {{"rows", result.rows},
                    {"cols", result.cols},
                    {"nnz", result.nnz},
                    {"csr_bytes", result.csr_bytes},
                    {"floor_bytes", result.floor_bytes},
                    {"bandwidth", result.bandwidth}};
  state.counters.insert(result.facts.begin(), result.facts.end());
  if (result.levels > 0) state.counters["levels"] = result.levels;
  if (result.result_entries > 0) state.counters["result_entries"] = result.result_entries;
  if (one.columns > 0) state.counters.insert({{"columns", one.columns}, {"batch", one.batch}});
  for (const Measurement& m : result.measurements) {
    const std::string prefix = m.library + "." + m.mode + ".";
    if (!m.failure.empty()) {
      state.counters[prefix + (m.is_left_out ? "left_out" : "failed")] = 1;
      continue;
    }
    state.counters[prefix + "seconds"] = m.seconds;
    state.counters[prefix + "spread"] = m.spread;
    state.counters[prefix + "set_up_seconds"] = m.set_up_seconds;
    if (m.update_seconds > 0) state.counters[prefix + "update_seconds"] = m.update_seconds;
    if (m.convergence.iterations > 0) {
      state.counters[prefix + "iterations"] = m.convergence.iterations;
      state.counters[prefix + "residual"] = m.convergence.residual;
    }
    if (m.bytes > 0) state.counters[prefix + "bytes"] = m.bytes;
    if (m.bytes_in_use > m.bytes) state.counters[prefix + "bytes_in_use"] = m.bytes_in_use;
  }
}

class Session : public benchmark::BenchmarkReporter {
 public:
  explicit Session(const Arguments& arguments)
      : arguments_(arguments),
        bandwidth_(arguments.bandwidth > 0 ? 1e9 * arguments.bandwidth : copy_bandwidth()),
        loader_(arguments.problems, !detail::is_cpu<Exec>) {
    for (const Problem& problem : arguments.problems) {
      for (const Case& one : arguments.cases) {
        const std::string name = name_of(problem, one, arguments.type_for(false));
        benchmark::RegisterBenchmark(
            name.c_str(),
            [this, &problem, &one](benchmark::State& state) { run(state, problem, one); })
            ->Iterations(arguments.repeats)
            ->UseManualTime()
            ->Unit(benchmark::kMicrosecond);
      }
    }
  }

  bool ReportContext(const Context& context) override {
    std::cout << describe_machine() << "; a copy moves " << std::lround(bandwidth_ / 1e9) << " GB/s"
              << std::endl;
    if (!arguments_.json.empty()) json_.emplace(arguments_.json, context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    std::cout << std::exchange(tables_, {}) << std::flush;
    if (!json_) return;
    std::vector<Run> renamed = runs;
    for (Run& run : renamed) {
      if (const auto found = true_names_.find(run.run_name.function_name);
          found != true_names_.end())
        run.run_name.function_name = found->second;
    }
    json_->add(renamed);
  }

  /// False if a matrix could not be had, or Spalier failed on one. A peer's failure is only listed.
  bool finish() {
    if (has_results_) {
      const char* const own = arguments_.operation().legend;
      std::cout << (own != nullptr ? own : legend());
    }
    if (json_) json_->finish(failed_, has_results_);
    return !failed_;
  }

 private:
  std::string name_of(const Problem& problem, const Case& one, const std::string& type) const {
    return detail::join(arguments_.operation().name, "/", problem.name, "/", one.name, "/", type);
  }

  const Pattern* second_factor() {
    if (arguments_.second_factor && !second_factor_)
      second_factor_ = arguments_.second_factor->make();
    return second_factor_ ? &*second_factor_ : nullptr;
  }

  void run(benchmark::State& state, const Problem& problem, const Case& one) {
    const std::string title = detail::join(problem.name, ", ", one.name);
    std::cerr << '[' << ++started_ << '/' << arguments_.problems.size() * arguments_.cases.size()
              << "] " << title << '\n';
    try {
      const Pattern& pattern = loader_.pattern_of(problem);
      const Pattern* const second = second_factor();
      const std::string type =
          arguments_.type_for(pattern.is_complex || (second != nullptr && second->is_complex));
      true_names_[name_of(problem, one, arguments_.type_for(false))] = name_of(problem, one, type);
      const Trial trial{state, pattern, one, arguments_, !problem.set.empty(), type, second};
      trial.need_values_to_fit();
      Result result = run_on_whole_matrix(arguments_.operation().benchmarks.at(type), trial);
      result.title = detail::join(title, ", ", type);
      result.bandwidth = bandwidth_;
      export_counters(result, one, state);
      state.SetLabel(problem.set);
      const auto own_table = arguments_.operation().table;
      tables_ += own_table != nullptr ? own_table(result) : table_of(result);
      for (const Measurement& m : result.measurements) {
        failed_ |= !m.is_peer() && !m.has_time() && !m.is_left_out;
        has_results_ |= m.failure.empty();
      }
    } catch (const Unsuited& reason) {
      const std::string message = detail::join("left out: ", reason.what());
      std::cerr << "  " << message << '\n';
      state.SkipWithError(message.c_str());
    } catch (const std::exception& error) {
      const std::string message = printable(error.what());
      std::cerr << "spalier-bench: " << message << '\n';
      state.SkipWithError(message.c_str());
      failed_ = true;
    }
  }

  const Arguments& arguments_;
  double bandwidth_;
  Loader loader_;
  std::optional<Pattern> second_factor_;
  std::optional<JsonOutput> json_;
  /// A benchmark is registered before its file is read, and so without knowing that it is complex.
  std::map<std::string, std::string> true_names_;
  std::string tables_;
  int started_ = 0;
  bool failed_ = false;
  bool has_results_ = false;
};

int run_benchmarks(const Arguments& arguments) {
  std::vector<std::string> words{"spalier-bench"};
  words.insert(words.end(), arguments.passed_on.begin(), arguments.passed_on.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  if (benchmark::ReportUnrecognizedArguments(count, pointers.data())) return 2;

  benchmark::AddCustomContext("machine", describe_machine());
  benchmark::AddCustomContext("threads",
                              std::to_string(detail::is_cpu<Exec> ? Exec().concurrency() : 0));
  // With these two, scripts/report tells apart runs that have one name.
  if (!arguments.variant.empty())
    benchmark::AddCustomContext("variant", printable(arguments.variant));
  std::map<std::string, std::string> files;
  for (const Problem& problem : arguments.problems) {
    if (problem.set.empty() && !problem.file.empty())
      files[problem.name] = std::filesystem::absolute(problem.file).lexically_normal();
  }
  for (const auto& [name, file] : files)
    benchmark::AddCustomContext("file of " + name, printable(file));

  Session session(arguments);
  const bool matched = benchmark::RunSpecifiedBenchmarks(&session) > 0;
  const bool succeeded = session.finish();
  benchmark::Shutdown();
  if (!std::cout.flush()) throw std::runtime_error("cannot write the tables to standard output");
  return matched && succeeded ? 0 : 1;
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  namespace bench = spalier::bench;
  try {
    const bench::CommandLine line =
        bench::parse_command_line({argv + 1, argv + argc}, bench::describe_build());
    if (!line.answer.empty()) return std::cout << line.answer << std::flush ? 0 : 1;
    const bench::Arguments arguments = bench::arguments_of(line);
    const Kokkos::ScopeGuard kokkos(argc, argv);
    return bench::run_benchmarks(arguments);
  } catch (const std::invalid_argument& error) {
    std::cerr << "spalier-bench: " << error.what()
              << "\nTry spalier-bench --help, or spalier-bench OPERATION --help.\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "spalier-bench: " << error.what() << '\n';
    return 1;
  }
}
