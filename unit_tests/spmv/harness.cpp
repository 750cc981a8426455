#include "harness.hpp"

#include "support/expect_error.hpp"

#include <spalier/ops/spmv/algorithms.hpp>

#include <algorithm>
#include <iterator>

namespace spalier::test::spmv_tests {

namespace algorithms = detail::spmv::algorithms;

std::vector<Method> Harness::methods() const {
  const detail::InstructionSet widest = detail::widest_instruction_set();
  std::vector<Method> all{{"", false},
                          {"", true},
                          {algorithms::row_groups.name, false, widest, true},
                          on_live_values(),
                          on_live_values(algorithms::sliced.name),
                          on_live_values(algorithms::tiled.name)};
  for (const bool prepared : {false, true}) {
    // Complex numbers have no SIMD kernels.
    const std::vector<Method> native =
        native_methods(algorithms::table, is_cpu, prepared,
                       complex_vectors ? widest : detail::InstructionSet::portable);
    all.insert(all.end(), native.begin(), native.end());
    if (vendor != nullptr) add_vendor_methods(all, vendor->spmv_algorithms, Format::csr, prepared);
  }
  return all;
}

std::vector<Method> Harness::methods_for(Format format) const {
  const detail::InstructionSet widest = detail::widest_instruction_set();
  std::vector<Method> all{{algorithms::row_groups.name, false, widest, true},
                          {"", true},
                          {algorithms::row_groups.name, true},
                          {algorithms::sliced.name, true},
                          on_live_values()};
  const std::vector<Method> plain = distinct_plain_methods(algorithms::table, is_cpu);
  // The instruction set matters only to CSR, which `methods` covers.
  std::copy_if(plain.begin(), plain.end(), std::inserter(all, all.begin()),
               [&](const Method& method) { return method.simd == widest; });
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

Product Products::whole_product(const HostMatrix& a, Op op) {
  const bool complex = harness().complex_vectors;
  return {whole_numbers(a.x_size(op), complex, 2), whole_numbers(a.y_size(op), complex, 3), op,
          complex ? Number(2, -1) : 2, complex ? Number(-0.5, 1) : -0.5};
}

void Products::expect_product(Subject& subject, const Method& method, const HostStored& a,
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

void Products::expect_everywhere(const HostMatrix& a, Product product, const Numbers& expected) {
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

}  // namespace spalier::test::spmv_tests
