#include "harness.hpp"

#include "expect_error.hpp"

#include <algorithm>

namespace spalier::test {

std::ostream& operator<<(std::ostream& out, const Method& method) {
  return out << (method.prepared ? "prepared " : "plain ")
             << (method.algorithm.empty() ? "automatic" : method.algorithm) << ", "
             << name_of(method.simd) << (method.reproducible ? ", reproducible" : "")
             << (method.columns > 1 ? ", for many columns" : "");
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
  return result;
}

std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_supported) throw;
    return error.what();
  }
  return {};
}

std::vector<Method> Harness::methods() const {
  const detail::InstructionSet widest = detail::widest_instruction_set();
  std::vector<Method> all{{"", false},           {"", true},
                          {"row-groups", false}, {"row-groups", false, widest, true},
                          {"row-groups", true},  {"sliced", true},
                          {"tiled", true},       {"binned", true},
                          {"bundled", true},     {"occupied-rows", true}};
  if (is_cpu) {
    all.push_back({"cpu-rows", true});
    for (int set = 0; set <= (complex_vectors ? 0 : static_cast<int>(widest)); ++set) {
      all.push_back({"cpu-rows", false, static_cast<detail::InstructionSet>(set)});
      all.push_back({"cpu-sliced", true, static_cast<detail::InstructionSet>(set)});
    }
  }
  if (vendor == nullptr) return all;
  for (const bool prepared : {false, true})
    add_vendor_methods(all, vendor->spmv_algorithms, Format::csr, prepared);
  return all;
}

std::vector<Method> Harness::methods_for(Format format) const {
  const detail::InstructionSet widest = detail::widest_instruction_set();
  std::vector<Method> all{{"", false},
                          {"row-groups", false, widest, true},
                          {"", true},
                          {"row-groups", true},
                          {"sliced", true}};
  if (is_cpu) all.push_back({"row-groups", false});
  if (vendor == nullptr) return all;
  all.push_back({vendor->spmv_algorithms.front().name, true});
  add_vendor_methods(all, vendor->spmv_algorithms, format, false);
  return all;
}

bool Harness::takes(const Method& method, const HostStored& a, const Product& product) const {
  const bool alpha_by_value =
      product.scalars == Scalars::by_value || product.scalars == Scalars::beta_in_view;
  const bool plainly_empty =
      a.rows == 0 || a.cols == 0 || (a.indices.empty() && !a.has_spare_slots());
  const bool scales_only = plainly_empty || (product.alpha == 0.0 && alpha_by_value);
  if (!method.is_vendor() || method.prepared || scales_only) return true;
  const bool transposes = flips(product.op) != (a.format == Format::csc);
  const bool suits_blocks = a.format != Format::bsr ||
                            (!transposes && a.block.height == a.block.width && a.block.height > 1);
  const bool suits_vectors =
      product.layout == Layout::contiguous ||
      (product.layout == Layout::misaligned && y_bytes % vendor->alignment == 0);
  const bool suits_ell = a.format != Format::ell || !vendor->needs_compact_ell ||
                         static_cast<std::int64_t>(a.indices.size()) <= a.rows * a.cols;
  const bool suits_gap = a.gap == 0 || (a.format == Format::coo && vendor->alignment == 1);
  return one_value_type && (vendor_takes_widths() || a.offsets.empty()) && a.is_sorted() &&
         suits_vectors && !(complex_matrix && conjugates(product.op) && !transposes) &&
         suits_blocks && suits_ell && suits_gap && !a.has_spare_slots();
}

testing::AssertionResult are_equal(const Numbers& found, const Numbers& expected,
                                   Number (*round)(Number)) {
  if (found.size() != expected.size())
    return testing::AssertionFailure() << found.size() << " entries, not " << expected.size();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == round(expected[i]) ||
        (std::isnan(found[i].real()) && std::isnan(expected[i].real())))
      continue;
    return testing::AssertionFailure()
           << "entry " << i << " is " << found[i] << ", not " << round(expected[i]);
  }
  return testing::AssertionSuccess();
}

HostMatrix OnEveryHarness::with_whole_values(HostMatrix a, unsigned seed) {
  a.values = whole_numbers(a.values.size(), harness().complex_matrix, seed);
  return a;
}

Product OnEveryHarness::whole_product(const HostMatrix& a, Op op) {
  const bool complex = harness().complex_vectors;
  return {whole_numbers(a.x_size(op), complex, 2), whole_numbers(a.y_size(op), complex, 3), op,
          complex ? Number(2, -1) : 2, complex ? Number(-0.5, 1) : -0.5};
}

std::vector<std::unique_ptr<Harness>>& harnesses() {
  static std::vector<std::unique_ptr<Harness>> all;
  return all;
}

std::vector<const Harness*> all_harnesses() {
  std::vector<const Harness*> all;
  for (const auto& harness : harnesses()) all.push_back(harness.get());
  return all;
}

void OnEveryHarness::expect_product(Subject& subject, const Method& method, const HostStored& a,
                                    const Product& product, const Numbers& expected) {
  SCOPED_TRACE(testing::Message() << method << "; op " << static_cast<int>(product.op)
                                  << ", layout " << static_cast<int>(product.layout) << ", scalars "
                                  << static_cast<int>(product.scalars)
                                  << (product.residual ? ", residual" : ""));
  if (!harness().takes(method, a, product)) {
    EXPECT_TRUE(throws(ErrorCode::not_supported, "cannot take this call",
                       [&] { subject.multiply(product); }));
    return;
  }
  EXPECT_TRUE(are_equal(subject.multiply(product), expected, harness().as_y));
}

void OnEveryHarness::expect_everywhere(const HostMatrix& a, Product product,
                                       const Numbers& expected) {
  if (product.z.empty()) product.z.assign(expected.size(), nan);
  for (const Storage& storage : all_storages()) {
    if (storage.block.height * storage.block.width > 1)
      continue;  // larger blocks would make it another matrix
    const HostStored stored = store(a, storage);
    SCOPED_TRACE(stored);
    for (const Method& method : storage.format == Format::csr
                                    ? harness().methods()
                                    : harness().methods_for(storage.format))
      expect_product(*harness().load(stored, method), method, stored, product, expected);
  }
}

}  // namespace spalier::test
