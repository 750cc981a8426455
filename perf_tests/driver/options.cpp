#include "driver/options.hpp"

#include "bench_config.hpp"
#include "driver/operation.hpp"

#include <algorithm>
#include <sstream>

namespace spalier::bench {
namespace {

std::vector<std::string> built_backends() {
  std::vector<std::string> names{"native"};
  if (SPALIER_BENCH_CUSPARSE != 0) names.emplace_back("vendor");
  if (SPALIER_BENCH_KOKKOS_KERNELS != 0) names.emplace_back("kokkos-kernels");
  if (SPALIER_BENCH_MKL != 0) names.emplace_back("mkl");
  if (SPALIER_BENCH_EIGEN != 0) names.emplace_back("eigen");
  if (SPALIER_BENCH_SERIAL_LOOP != 0) names.emplace_back("serial-loop");
  return names;
}

}  // namespace

Option op_option(const std::string& help, const std::string& default_ops,
                 const std::vector<std::string>& ops) {
  return {"--op", "OP,...", help, default_ops, ops};
}

Option product_op_option() {
  return op_option("What is applied to A. The last two mirror its lower triangle.", "normal",
                   {"normal", "transposed", "adjoint", "symmetric", "hermitian"});
}

Option format_option() {
  return {"--format",
          "NAME,...",
          "The format of the sparse matrix.",
          "csr",
          {"csr", "csc", "coo", "shuffled-coo", "ell", "bsr", "bsr-by-columns"}};
}

Option block_option() {
  return {
      "--block", "N",
      "The side of BSR's blocks. By default it is the largest, up to 8, that the matrix fills."};
}

Option columns_option(const std::string& meaning, const std::string& default_columns) {
  return {"--columns", "N,...",
          meaning + " An item may have a layout of its own, as in 8,8:columns,64.",
          default_columns};
}

Option layout_option(const std::string& operands, const std::string& default_layouts) {
  return {"--layout",
          "NAME,...",
          "What is contiguous in " + operands + ".",
          default_layouts,
          {"rows", "columns"}};
}

Option batch_option() {
  return {"--batch", "N,...",
          "The members of a batch. They share a pattern, and each has values and dense operands.",
          "1"};
}

Option algorithm_option(const std::string& subject) {
  return {"--algorithm", "NAME", "Force an algorithm on Spalier's " + subject + "."};
}

Option values_option() {
  return {"--values",
          "SOURCE",
          "Draw the matrix's values at random, or keep those of its file. 7pt-N and 27pt-N then "
          "have Poisson's.",
          "random",
          {"random", "file"}};
}

Option narrow_option() {
  return {"--narrow", "", "Also time prepare<float>, with vectors in double."};
}

std::vector<Option> options_of(const Operation& operation) {
  std::vector<std::string> types;
  types.reserve(operation.benchmarks.size());
  for (const auto& benchmark : operation.benchmarks) types.push_back(benchmark.first);
  std::vector<std::string> widths{"32"};
  if (SPALIER_BENCH_INT64 != 0) widths.emplace_back("64");

  const std::vector<Option> common{
      {"--type", "TYPE",
       "The type of the values. By default it is double, or complex-double for a complex file.", "",
       types},
      {"--indices", "BITS",
       "The width of Spalier's indices and offsets. 64 needs values in double. The peers keep 32.",
       "32", widths},
      {"--backend", "NAME,...", "The libraries to time; by default, all.", "", built_backends()},
      {"--matrices", "DIR", "The folder of the real matrices.", SPALIER_MATRIX_DIR},
      {"--meshes", "DIR", "The folder into which scripts/make-mesh-matrices wrote the meshes."},
      {"--shrink", "",
       operation.squares_matrices
           ? "Cut the large set to about 5 million entries a matrix, for a CPU."
           : "Cut the generated set to about 20 million entries a matrix, for a CPU."},
      {"--repeats", "N", "The timed samples of each library.", std::to_string(operation.repeats)},
      {"--bandwidth", "N", "Take a copy to move N GB/s, for the floor. By default it is measured."},
      {"--json", "FILE",
       "Also write the results as JSON. A run that fails leaves an older FILE alone. Its results, "
       "like those of a run that is stopped, are in FILE.partial."}};
  std::vector<Option> all = operation.options;
  all.insert(all.end(), common.begin(), common.end());
  return all;
}

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list + ",");
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

std::string objection_to(const Option& option, const std::string& value) {
  const std::vector<std::string>& known = option.choices;
  if (known.empty() || (!value.empty() && value == option.default_value)) return "";
  const bool is_list = option.placeholder.find(',') != std::string::npos;
  for (const std::string& item : is_list ? items_of(value) : std::vector<std::string>{value}) {
    if (std::count(known.begin(), known.end(), item) > 0) continue;
    std::string objection = '"' + item + "\" is not one of this build's: " + known[0];
    for (std::size_t i = 1; i < known.size(); ++i) objection += ", " + known[i];
    if (option.name == "--type" || option.name == "--indices")
      objection += " (SPALIER_BENCH_ALL_TYPES=ON builds all)";
    return objection;
  }
  return "";
}

}  // namespace spalier::bench
