#include "driver/arguments.hpp"

#include "driver/contender.hpp"

#include <spalier/runtime/request.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <stdexcept>

namespace spalier::bench {
namespace {

/// `kind` names the numbers from `least` on.
template <class Number>
Number number_from(Number least, const char* kind, const std::string& option,
                   const std::string& value) {
  Number number = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number) || number < least)
    throw std::invalid_argument(option + ": \"" + value + "\" is not " + kind);
  return number;
}

int positive_number(const std::string& option, const std::string& value) {
  return number_from(1, "a positive number", option, value);
}

/// 0 if the option has no value.
int number_of(const CommandLine& line, const std::string& option) {
  const std::string value = line.value_of(option);
  return value.empty() && !line.has(option) ? 0 : positive_number(option, value);
}

/// Adds `plain` with each of the dense shapes that were asked for.
void add_dense_cases(const Case& plain, const CommandLine& line, std::vector<Case>& cases) {
  for (const std::string& batch : items_of(line.has("--batch") ? line.value_of("--batch") : "1")) {
    Case one = plain;
    one.batch = positive_number("--batch", batch);
    if (one.batch > 1 && one.form != "csr")
      throw std::invalid_argument("--batch needs --format=csr");
    if (one.batch > 1 && one.mirror != Mirror::none)
      throw std::invalid_argument("--batch and --op=" + one.op + " exclude each other");
    for (const std::string& item : items_of(line.value_of("--columns"))) {
      const std::size_t colon = item.find(':');
      one.columns = positive_number("--columns", item.substr(0, colon));
      const std::string layouts =
          colon == std::string::npos ? line.value_of("--layout") : item.substr(colon + 1);
      const std::string objection = objection_to(layout_option("", "rows"), layouts);
      if (!objection.empty()) throw std::invalid_argument("--columns: the layout " + objection);
      for (const std::string& layout : items_of(layouts)) {
        one.by_rows = layout == "rows";
        one.name = plain.name + ", " + std::to_string(one.columns);
        one.name += one.by_rows ? " row-major" : " column-major";
        if (one.batch > 1) one.name += ", batch of " + std::to_string(one.batch);
        cases.push_back(one);
      }
    }
  }
}

std::vector<std::string> ops_of(const CommandLine& line) {
  if (line.has("--times")) {
    if (line.has("--op")) throw std::invalid_argument("--times and --op exclude each other");
    return {"times"};
  }
  const std::string ops = line.value_of("--op");
  return ops == "all" ? line.operation->options[0].choices : items_of(ops);
}

std::vector<Case> cases_of(const CommandLine& line) {
  CommandLine defaults;
  defaults.operation = line.operation;
  const std::string& form_option = line.operation->form_option;
  std::vector<Case> cases;
  for (const std::string& form : items_of(line.value_of(form_option))) {
    for (const std::string& op : ops_of(line)) {
      Case one{op, form, op};
      if (op == "symmetric" || line.has("--symmetric")) one.mirror = Mirror::symmetric;
      if (op == "hermitian") one.mirror = Mirror::hermitian;
      if (form != defaults.value_of(form_option)) one.name += " " + form;
      if (defaults.value_of("--columns").empty()) {
        cases.push_back(one);
      } else {
        add_dense_cases(one, line, cases);
      }
    }
  }
  for (Case& one : cases) {
    for (const std::string option : {"--fill", "--shift"}) {
      if (line.has(option) && line.value_of(option) != "0")
        one.name += ", " + option.substr(2) + " " + line.value_of(option);
    }
    if (line.has("--symmetric")) one.name += ", symmetric";
    if (line.value_of("--values") == "file") one.name += ", own values";
    if (line.value_of("--indices") == "64") one.name += ", 64-bit indices";
  }
  return cases;
}

void check_block(const Arguments& arguments) {
  const auto has_blocks = [](const Case& one) {
    return one.op == "to-bsr" || one.form.rfind("bsr", 0) == 0;
  };
  if (arguments.block == 0 || arguments.operation().has_blocks_in_any_case ||
      std::any_of(arguments.cases.begin(), arguments.cases.end(), has_blocks))
    return;
  throw std::invalid_argument(arguments.operation().form_option.empty()
                                  ? "--block needs --op=to-bsr"
                                  : "--block needs --format=bsr or --format=bsr-by-columns");
}

/// The option is for Spalier's own kernels, so a vendor's names are unknown to it.
void check_algorithm(const Arguments& arguments) {
  if (arguments.algorithm.empty()) return;
  Option option{"--algorithm", "NAME", ""};
  for (const detail::Algorithm& algorithm : arguments.operation().algorithms->native) {
    if (detail::is_cpu<Exec> || !algorithm.needs_cpu()) option.choices.emplace_back(algorithm.name);
  }
  const std::string objection = objection_to(option, arguments.algorithm);
  if (!objection.empty()) throw std::invalid_argument("--algorithm: " + objection);
}

std::string variant_of(const CommandLine& line) {
  std::string variant;
  for (const char* option : {"--algorithm", "--backend", "--block", "--iterations", "--method",
                             "--shrink", "--steps", "--times", "--tolerance"}) {
    if (!line.has(option)) continue;
    variant += variant.empty() ? "" : " ";
    variant += option;
    if (!line.value_of(option).empty()) variant += "=" + line.value_of(option);
  }
  return variant;
}

/// An operation that takes no repeated matrices leaves them out of a set, and refuses them on their
/// own.
std::vector<Problem> suited_problems(const std::string& word, const SuiteSettings& suite,
                                     const Operation& operation) {
  std::vector<Problem> problems;
  for (Problem& problem : problems_named(word, suite)) {
    if (suite.keeps_values && !problem.has_values)
      throw std::invalid_argument("--values=file needs files, 7pt-N or 27pt-N, but " +
                                  problem.name + " is generated");
    if (operation.takes_repeated_matrices || problem.set != "repeated")
      problems.push_back(std::move(problem));
  }
  if (problems.empty()) throw std::invalid_argument(word + " would hand a solve false parallelism");
  return problems;
}

void find_problems(Arguments& arguments) {
  const CommandLine& line = arguments.line;
  SuiteSettings suite{line.value_of("--matrices")};
  suite.mesh_dir = line.value_of("--meshes");
  suite.shrink = line.has("--shrink");
  suite.squared = arguments.operation().squares_matrices;
  suite.keeps_values = line.value_of("--values") == "file";
  if (line.has("--times")) {
    const std::vector<Problem> named =
        suited_problems(line.value_of("--times"), suite, arguments.operation());
    if (named.size() != 1) throw std::invalid_argument("--times takes one matrix, not a set");
    arguments.second_factor = named[0];
  }
  for (const std::string& word : line.matrices) {
    const std::vector<Problem> named = suited_problems(word, suite, arguments.operation());
    arguments.problems.insert(arguments.problems.end(), named.begin(), named.end());
  }
  tell_apart(arguments.problems);
}

void check_output(const std::string& path, const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_directory(path, error)) throw std::invalid_argument(path + " is a folder");
  const auto is_read = [&](const Problem& problem) {
    return fs::equivalent(path, problem.file, error);
  };
  if (std::any_of(arguments.problems.begin(), arguments.problems.end(), is_read) ||
      (arguments.second_factor && is_read(*arguments.second_factor)) ||
      (!matrix_name(path).empty() && fs::exists(path, error)))
    throw std::invalid_argument(path + " is a matrix; name another file for the results");
}

/// Google Benchmark's own file is another way to say --json, unless it is in another format.
void settle_outputs(Arguments& arguments) {
  std::string file;
  std::string format = "json";
  for (const std::string& word : arguments.line.passed_on) {
    const std::size_t equals = word.find('=');
    const std::string option = equals == std::string::npos ? "" : word.substr(0, equals);
    if (option == "--benchmark_out") {
      file = word.substr(equals + 1);
    } else if (option == "--benchmark_out_format") {
      format = word.substr(equals + 1);
    } else {
      arguments.passed_on.push_back(word);
    }
  }
  arguments.json = arguments.line.value_of("--json");
  check_output(arguments.json, arguments);
  check_output(file, arguments);
  if (file.empty()) return;
  if (arguments.json.empty() && format == "json") {
    arguments.json = file;
  } else {
    arguments.passed_on.push_back("--benchmark_out=" + file);
    arguments.passed_on.push_back("--benchmark_out_format=" + format);
  }
}

}  // namespace

bool Arguments::wants(const std::string& library) const {
  return backends.empty() || std::count(backends.begin(), backends.end(), library) > 0;
}

std::string Arguments::type_for(bool is_complex) const {
  std::string chosen = !type.empty() ? type : is_complex ? "complex-double" : "double";
  if (operation().benchmarks.count(chosen) == 0) {
    throw std::invalid_argument(
        "the matrix is complex, and this build's " + operation().name +
        " is not; build with SPALIER_BENCH_ALL_TYPES, or give --type=double" +
        (line.value_of("--values") == "file" ? " --values=random" : "") +
        " to time real values on its pattern");
  }
  if (narrow && (chosen != "double" || index_bytes != 4))
    throw std::invalid_argument("--narrow needs --type=double and --indices=32");
  if (index_bytes == 8 && chosen != "double")
    throw std::invalid_argument("--indices=64 needs --type=double");
  return chosen;
}

Arguments arguments_of(const CommandLine& line) {
  Arguments arguments;
  arguments.line = line;
  arguments.cases = cases_of(line);
  arguments.type = line.value_of("--type");
  arguments.index_bytes = number_of(line, "--indices") / 8;
  arguments.steps = number_of(line, "--steps");
  arguments.iterations = number_of(line, "--iterations");
  const auto read = [&](auto least, const char* kind, const char* option, auto& number) {
    if (line.has(option)) number = number_from(least, kind, option, line.value_of(option));
  };
  read(0, "a whole number from 0 to 2^31 - 1", "--fill", arguments.fill);
  read(0.0, "a number from 0 on", "--shift", arguments.shift);
  read(1e-100, "a positive number", "--tolerance", arguments.tolerance);
  if (arguments.tolerance >= 1) throw std::invalid_argument("--tolerance must be below 1");
  arguments.block = number_of(line, "--block");
  arguments.narrow = line.has("--narrow");
  if (line.has("--backend")) arguments.backends = items_of(line.value_of("--backend"));
  arguments.algorithm = line.value_of("--algorithm");
  arguments.repeats = number_of(line, "--repeats");
  arguments.bandwidth = number_of(line, "--bandwidth");
  arguments.variant = variant_of(line);
  arguments.type_for(false);
  check_block(arguments);
  check_algorithm(arguments);
  find_problems(arguments);
  settle_outputs(arguments);
  return arguments;
}

}  // namespace spalier::bench
