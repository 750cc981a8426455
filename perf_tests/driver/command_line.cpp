// This is the only file that includes CLI11, which is slow to compile.
#include "driver/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace spalier::bench {
namespace {

constexpr const char* matrices_help = R"(MATRIX is one of
  FILE                 a Matrix Market file: plain, or packed by gzip, xz, bzip2, zstd, tar or zip
  7pt-N, 27pt-N        a stencil on N^3 nodes; 7pt-NxB and 27pt-NxB have B x B blocks
  elasticity-N         a 27-point stencil with 3 x 3 blocks
  rmat-S, uniform-S    a skewed or uniform random graph with 2^S rows
  random-NxP           N x N, with P percent of its entries stored
  NAME-repeated        a real matrix, repeated along the diagonal to 20 million entries
or a set of these, which leaves out what a case does not suit:
  generated, repeated, large (those two), real, suite (those three), meshes, problems,
  hierarchy (A, P and R of multigrid), blocked, random, learning

Options that start with --kokkos- or --benchmark_ go to Kokkos and Google Benchmark.)";

bool has_prefix(const std::string& word, const char* prefix) { return word.rfind(prefix, 0) == 0; }

/// In lines that fit beside the column of options.
std::string wrapped(const std::string& text) {
  constexpr std::size_t width = 70;
  std::string lines = text;
  for (std::size_t start = 0; lines.size() - start > width;) {
    const std::size_t space = lines.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    lines[space] = '\n';
    start = space + 1;
  }
  return lines;
}

std::string help_of(const Option& option) {
  std::string help = option.help;
  if (!option.choices.empty()) help += " Values: " + CLI::detail::join(option.choices, ", ") + ".";
  if (!option.default_value.empty()) help += " Default: " + option.default_value + ".";
  return wrapped(help);
}

void add_subcommand(CLI::App& program, const Operation& operation, CommandLine& line) {
  CLI::App* const command = program.add_subcommand(operation.name, wrapped(operation.summary));
  command->group("Operations")->footer(matrices_help);
  command->parse_complete_callback([&line, &operation] { line.operation = &operation; });
  command->add_option("MATRIX", line.matrices, "The matrices to time; see below.")->type_name("");
  for (const Option& option : options_of(operation)) {
    if (option.placeholder.empty()) {
      command->add_flag_callback(
          option.name, [&line, name = option.name] { line.given[name] = ""; }, help_of(option));
      continue;
    }
    const auto take = [&line, option](const CLI::results_t& values) {
      const std::string objection = objection_to(option, values.back());
      if (!objection.empty()) throw CLI::ValidationError(option.name, objection);
      line.given[option.name] = values.back();
      return true;
    };
    command->add_option(option.name, CLI::callback_t(take), help_of(option))
        ->type_name(option.placeholder)
        ->take_last();
  }
}

/// The words that CLI11 is to read. The subcommand comes first, since the options are its own.
std::vector<std::string> own_words(const std::vector<std::string>& words, CommandLine& line) {
  std::vector<std::string> own;
  bool has_subcommand = false;
  for (const std::string& word : words) {
    const auto is_named = [&](const Operation& operation) { return operation.name == word; };
    if (has_prefix(word, "--kokkos-")) continue;
    // CLI11 would take the next word for the value.
    if (has_prefix(word, "--") && word.find('=') == word.size() - 1)
      throw std::invalid_argument(word + " needs a value");
    if (has_prefix(word, "--benchmark_")) {
      line.passed_on.push_back(word);
    } else if (!has_subcommand && std::any_of(operations().begin(), operations().end(), is_named)) {
      own.insert(own.begin(), word);
      has_subcommand = true;
    } else {
      own.push_back(word);
    }
  }
  return own;
}

[[noreturn]] void refuse_without_operation(const std::vector<std::string>& words) {
  std::string known;
  for (const Operation& operation : operations())
    known += (known.empty() ? "" : ", ") + operation.name;
  const auto word = std::find_if(words.begin(), words.end(),
                                 [](const std::string& one) { return !has_prefix(one, "-"); });
  throw std::invalid_argument(
      word == words.end() ? "name an operation (" + known + ") and a matrix, such as 7pt-64"
                          : "the operation \"" + *word + "\" is not one of this build's: " + known);
}

}  // namespace

std::string CommandLine::value_of(const std::string& option) const {
  if (has(option)) return given.at(option);
  for (const Option& known : options_of(*operation)) {
    if (known.name == option) return known.default_value;
  }
  return "";
}

CommandLine parse_command_line(const std::vector<std::string>& words, const std::string& version) {
  CommandLine line;
  CLI::App program("Checks each library's result against a reference, then times them in turn.",
                   "spalier-bench");
  program.get_formatter()->label("SUBCOMMAND", "OPERATION MATRIX...");
  program.set_version_flag("--version", version, "Print the versions and exit");
  program.require_subcommand(0, 1)->fallthrough()->option_defaults()->disable_flag_override();
  for (const Operation& operation : operations()) add_subcommand(program, operation, line);
  program.footer(std::string("spalier-bench OPERATION --help lists an operation's options.\n\n") +
                 matrices_help);

  const std::vector<std::string> own = own_words(words, line);
  try {
    program.parse(std::vector<std::string>(own.rbegin(), own.rend()));
  } catch (const CLI::CallForHelp&) {
    line.answer = program.help();
  } catch (const CLI::CallForVersion&) {
    line.answer = version + "\n";
  } catch (const CLI::ParseError& error) {
    if (program.get_subcommands().empty()) refuse_without_operation(own);
    throw std::invalid_argument(error.what());
  }
  if (!line.answer.empty()) return line;
  if (line.operation == nullptr) refuse_without_operation(own);
  if (line.matrices.empty())
    throw std::invalid_argument("name a matrix after " + line.operation->name);
  return line;
}

}  // namespace spalier::bench
