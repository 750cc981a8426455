// One rank's sparse product in MueLu's set-up, with the pattern that Tpetra would give it.
//
// On Serial, and in the smoothing of P on any CPU, Tpetra passes over the stored zeros of the left
// factor. MueLu counts on that: a filtered matrix keeps its dropped entries as zeros, and the
// pattern of a product decides the next aggregates. So those zeros are pruned here. They stay only
// within whole blocks, where MueLu looks at the graph of the nodes, which they do not change, and
// where Spalier's kernels for blocks are faster.
#pragma once

#include <spalier/interop/tpetra/local_matrix.hpp>
#include <spalier/select.hpp>
#include <spalier/spgemm.hpp>

#include <string_view>

namespace spalier::detail::muelu {

template <class Value>
struct CountZeros {
  const Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t entry, std::int64_t& zeros) const {
    zeros += values[entry] == Value(0) ? 1 : 0;
  }
};

/// Counts the rows of blocks that are not made of whole blocks, each with something besides zeros.
template <class Value, class Local, class Offset>
struct CountBrokenNodes {
  const Offset* offsets;
  const Local* indices;
  const Value* values;
  int height;
  int width;

  KOKKOS_FUNCTION void operator()(std::int64_t node, std::int64_t& broken) const {
    broken += is_whole(offsets + node * height) ? 0 : 1;
  }

  KOKKOS_INLINE_FUNCTION bool is_whole(const Offset* rows) const {
    const Offset length = rows[1] - rows[0];
    if (length % width != 0) return false;
    // Differences are collected without branches, so that these loops use SIMD instructions.
    Local differences = 0;
    for (int i = 1; i < height; ++i) {
      if (rows[i + 1] - rows[i] != length) return false;
      for (Offset k = 0; k < length; ++k)
        differences |= indices[rows[i] + k] ^ indices[rows[0] + k];
    }
    for (Offset at = 0; at < length && differences == 0; at += width) {
      const Local* const columns = indices + rows[0] + at;
      differences = columns[0] % width;
      for (int j = 1; j < width; ++j) differences |= columns[j] ^ (columns[0] + j);
      if (!has_value(rows, at)) return false;
    }
    return differences == 0;
  }

  KOKKOS_INLINE_FUNCTION bool has_value(const Offset* rows, Offset at) const {
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < width; ++j) {
        if (values[rows[i] + at + j] != Value(0)) return true;
      }
    }
    return false;
  }
};

enum class ProductFor { prolongator, coarse_matrix };

template <class Crs, class Types = TpetraTypes<Crs>>
struct LeftFactor {
  typename Types::Csr rows;
  bool has_whole_blocks = false;

  /// A node has `block.height` rows, and `block.width` columns. Waits.
  LeftFactor(const typename Types::Csr& a, Block block, ProductFor purpose) : rows(a) {
    using Value = typename Types::Value;
    const typename Types::Exec exec{};
    constexpr const char* label = "spalier::muelu::find_zeros";
    const auto zeros = reduce<Kokkos::Sum, std::int64_t>(label, exec, a.nnz(),
                                                         CountZeros<Value>{a.values().data()});
    has_whole_blocks = block.height * block.width > 1 && a.rows() % block.height == 0 &&
                       2 * zeros <= a.nnz() &&
                       reduce<Kokkos::Sum, std::int64_t>(
                           label, exec, a.rows() / block.height,
                           CountBrokenNodes<Value, typename Types::Local, typename Types::Offset>{
                               a.offsets().data(), a.indices().data(), a.values().data(),
                               block.height, block.width}) == 0;
    const bool skips_zeros = purpose == ProductFor::prolongator
                                 ? is_cpu<typename Types::Exec>
                                 : std::string_view(Types::Exec::name()) == "Serial";
    if (skips_zeros && zeros > 0 && !has_whole_blocks) rows = spalier::prune(exec, a, 0);
  }
};

/// A product that may keep its plan. The plan serves for as long as the patterns stay the same.
template <class Crs, class Types = TpetraTypes<Crs>>
class LocalProduct {
  using Exec = typename Types::Exec;
  using Csr = typename Types::Csr;

 public:
  explicit LocalProduct(bool keeps_plan) : keeps_plan_(keeps_plan) {}

  /// Waits.
  Csr operator()(const Csr& a, const Csr& b) {
    const Exec exec{};
    if (!keeps_plan_) return spalier::spgemm(exec, 1, a, b);
    const auto multiply = [&] {
      // Fresh pages cost a third as much as the product, so values that nobody holds are reused.
      if (last_.values().use_count() != 1) last_ = plan_.make_result(exec);
      spalier::spgemm_numeric(exec, plan_, 1, a, b, last_);
    };
    if (plan_.empty() || !fits_pattern(multiply)) {
      last_ = {};
      plan_ = spalier::spgemm_symbolic(exec, a, b);
      multiply();
    }
    return last_;
  }

 private:
  bool keeps_plan_;
  SpgemmPlan<typename Types::Value, typename Types::Local, typename Types::Offset, Exec> plan_;
  Csr last_;
};

}  // namespace spalier::detail::muelu
