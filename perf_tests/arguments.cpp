#include "arguments.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace spalier::bench {
namespace {

const std::vector<std::string> op_names{"normal", "transposed", "adjoint"};

std::string listed(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

std::size_t position(const std::string& option, const std::string& word,
                     const std::vector<std::string>& known) {
  const auto found = std::find(known.begin(), known.end(), word);
  if (found == known.end()) {
    throw std::invalid_argument(option + "=" + word +
                                " is not one of this build's: " + listed(known));
  }
  return found - known.begin();
}

std::vector<std::string> choices(const std::string& option, const std::string& list,
                                 const std::vector<std::string>& known) {
  std::vector<std::string> words;
  std::istringstream stream(list + ",");
  for (std::string word; std::getline(stream, word, ',');)
    words.push_back(known[position(option, word, known)]);
  return words;
}

void apply_option(const std::string& word, Arguments& arguments, SuiteSettings& suite) {
  const std::size_t equals = word.find('=');
  const std::string option = word.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
  if (word == "--shrink") {
    suite.shrink = true;
  } else if (option.rfind("--benchmark_", 0) == 0) {
    arguments.passed_on.push_back(word);
  } else if (value.empty()) {
    throw std::invalid_argument(option + " is unknown, or needs a value, as in --type=double");
  } else if (option == "--type") {
    arguments.type = built_types()[position(option, value, built_types())];
  } else if (option == "--op") {
    arguments.ops.clear();
    for (const std::string& op : choices(option, value, op_names))
      arguments.ops.push_back(static_cast<Op>(position(option, op, op_names)));
  } else if (option == "--backend") {
    arguments.backends = choices(option, value, built_backends());
  } else if (option == "--algorithm") {
    arguments.algorithm = value;
  } else if (option == "--json") {
    arguments.json = value;
  } else if (option == "--matrices") {
    suite.matrix_dir = value;
  } else if (option == "--repeats") {
    const char* const end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, arguments.repeats);
    if (error != std::errc() || stop != end || arguments.repeats < 1)
      throw std::invalid_argument(word + " is not a positive number");
  } else {
    throw std::invalid_argument(option + " is unknown");
  }
}

}  // namespace

const char* name_of(Op op) { return op_names[static_cast<int>(op)].c_str(); }

std::vector<std::string> built_types() {
#ifdef SPALIER_BENCH_ALL_TYPES
  return {"double", "float", "complex-double", "complex-float"};
#else
  return {"double"};
#endif
}

std::vector<std::string> built_backends() {
  std::vector<std::string> names{"native"};
  if (SPALIER_BENCH_CUSPARSE != 0) names.emplace_back("vendor");
  if (SPALIER_BENCH_KOKKOS_KERNELS != 0) names.emplace_back("kokkos-kernels");
  if (SPALIER_BENCH_MKL != 0) names.emplace_back("mkl");
  if (SPALIER_BENCH_EIGEN != 0) names.emplace_back("eigen");
  return names;
}

std::string usage() {
  return R"(Usage: spalier-bench spmv MATRIX... [OPTION...]

Checks y = A x from each library against a reference, then times them in turn.
Only a matrix's pattern is used; its values are drawn at random.

MATRIX is one of
  FILE               a Matrix Market file: .mtx, .gz, .xz, .bz2 or .tar.gz
  7pt-N, 27pt-N      a stencil on N^3 nodes
  elasticity-N       a 27-point stencil with 3 x 3 blocks
  rmat-S, uniform-S  a skewed or uniform random graph with 2^S rows
  NAME-repeated      a real matrix, repeated along the diagonal to 20 million entries
  generated, repeated, large (those two), real, suite (all)   sets of these

Options:
  --type=TYPE        )" +
         listed(built_types()) + R"( (default: double)
  --op=OP,...        )" +
         listed(op_names) + R"( (default: normal)
  --backend=NAME,... )" +
         listed(built_backends()) + R"( (default: all)
  --algorithm=NAME   force an algorithm on Spalier's prepared matrix
  --matrices=DIR     the folder of the real matrices
  --shrink           cut the generated set to about 20 million entries, for a CPU
  --repeats=N        timed samples of each library (default: 15)
  --json=FILE        also write the results as JSON
  --help             show this

Options that start with --kokkos- or --benchmark_ go to Kokkos and Google Benchmark.
)";
}

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  arguments.help = std::any_of(words.begin(), words.end(),
                               [](const std::string& w) { return w == "--help" || w == "-h"; });
  if (arguments.help) return arguments;

  SuiteSettings suite{SPALIER_MATRIX_DIR};
  std::vector<std::string> operands;
  for (const std::string& word : words) {
    if (word.rfind("--kokkos-", 0) == 0) continue;
    if (word.rfind("--", 0) == 0) {
      apply_option(word, arguments, suite);
    } else {
      operands.push_back(word);
    }
  }
  if (operands.empty())
    throw std::invalid_argument("name an operation and a matrix, as in: spmv 7pt-64");
  if (operands[0] != "spmv")
    throw std::invalid_argument("the operation \"" + operands[0] + "\" is unknown (known: spmv)");
  if (operands.size() == 1) throw std::invalid_argument("name a matrix after spmv");
  for (auto word = operands.begin() + 1; word != operands.end(); ++word) {
    for (Problem& problem : problems_named(*word, suite))
      arguments.problems.push_back(std::move(problem));
  }
  return arguments;
}

}  // namespace spalier::bench
