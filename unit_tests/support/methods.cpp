#include "methods.hpp"

namespace spalier::test {

std::ostream& operator<<(std::ostream& out, const Method& method) {
  return out << (method.prepared ? "prepared " : "plain ")
             << (method.algorithm.empty() ? "automatic" : method.algorithm) << ", "
             << name_of(method.simd) << (method.reproducible ? ", reproducible" : "")
             << (method.columns > 1 ? ", for many columns" : "")
             << (method.live_values ? ", live" : "");
}

Method on_live_values(const std::string& algorithm) {
  Method method{algorithm, /*prepared=*/true};
  method.live_values = true;
  return method;
}

void add_vendor_methods(std::vector<Method>& methods, const VendorAlgorithms& algorithms,
                        Format format, bool prepared) {
  for (const detail::VendorAlgorithm& algorithm : algorithms) {
    if (algorithm.format == (format == Format::csc ? Format::csr : format) &&
        (prepared || !algorithm.needs_analysis))
      methods.push_back({algorithm.name, prepared});
  }
}

Options Method::options() const {
  Options result;
  result.algorithm = algorithm;
  result.reproducible = reproducible;
  result.columns = columns;
  result.with_transpose = with_transpose;
  result.live_values = live_values;
  return result;
}

std::vector<Method> native_methods(detail::AlgorithmTable table, bool is_cpu, bool prepared,
                                   detail::InstructionSet narrowest) {
  const int widest = static_cast<int>(detail::widest_instruction_set());
  std::vector<Method> all;
  for (const detail::Algorithm& algorithm : table) {
    if ((algorithm.needs_cpu() && !is_cpu) || (algorithm.needs_prepare() && !prepared)) continue;
    for (int set = algorithm.needs_cpu() ? static_cast<int>(narrowest) : widest; set <= widest;
         ++set)
      all.push_back({algorithm.name, prepared, static_cast<detail::InstructionSet>(set)});
  }
  return all;
}

std::vector<Method> distinct_plain_methods(detail::AlgorithmTable table, bool is_cpu) {
  const Method automatic;
  const detail::Algorithm chosen =
      is_cpu ? detail::algorithms::cpu_rows : detail::algorithms::row_groups;
  std::vector<Method> all{automatic};
  for (const Method& method : native_methods(table, is_cpu, false)) {
    if (method.algorithm != chosen.name || method.simd != automatic.simd) all.push_back(method);
  }
  return all;
}

std::vector<std::string> algorithm_names(detail::AlgorithmTable table, bool is_cpu) {
  std::vector<std::string> names;
  for (const Method& method : native_methods(table, is_cpu, true, detail::widest_instruction_set()))
    names.push_back(method.algorithm);
  return names;
}

std::vector<std::string> automatic_and_names(detail::AlgorithmTable table, bool is_cpu) {
  std::vector<std::string> names = algorithm_names(table, is_cpu);
  names.insert(names.begin(), "");
  return names;
}

}  // namespace spalier::test
