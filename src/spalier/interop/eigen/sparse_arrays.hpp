// The arrays behind one of Eigen's sparse types, through any transposes, conjugates and ranges of
// outer vectors. Eigen's own accessors serve only some of these combinations.
#pragma once

#include <spalier/interop/eigen/types.hpp>

namespace spalier::detail {

/// A line is one of Eigen's outer vectors: a row of a row-major matrix, or else a column.
template <class Scalar, class Index>
struct EigenArrays {
  std::int64_t lines = 0;
  const Index* starts = nullptr;   ///< where each line starts; a SparseVector has none
  const Index* lengths = nullptr;  ///< of each line; only an uncompressed matrix has them
  const Index* indices = nullptr;
  const Scalar* values = nullptr;
  std::int64_t vector_entries = 0;  ///< the number of entries, if there are no starts

  std::int64_t begin(std::int64_t line) const { return starts == nullptr ? 0 : starts[line]; }

  std::int64_t end(std::int64_t line) const {
    if (starts == nullptr) return vector_entries;
    return lengths == nullptr ? starts[line + 1] : std::int64_t{starts[line]} + lengths[line];
  }

  /// The number of slots up to the end of the last line.
  std::int64_t slots() const { return lines == 0 ? 0 : end(lines - 1); }
};

/// This serves SparseMatrix, SparseVector, Map and Ref, and refuses whatever has no arrays.
template <class M>
struct SparseReader {
  static constexpr bool has_arrays = std::is_base_of_v<Eigen::SparseCompressedBase<M>, M>;
  static constexpr bool is_conjugated = false;
  static constexpr bool is_by_rows = (Eigen::internal::traits<M>::Flags & Eigen::RowMajorBit) != 0;

  static auto arrays(const char* function, const M& a) {
    EigenArrays<typename M::Scalar, typename M::StorageIndex> found{
        a.outerSize(), a.outerIndexPtr(), a.innerNonZeroPtr(), a.innerIndexPtr(), a.valuePtr()};
    if (found.starts == nullptr && found.lines > 0) {
      if (M::IsVectorAtCompileTime == 0)
        fail(ErrorCode::invalid_value, function, ": the pointer to the outer indices is null");
      found.vector_entries = a.nonZeros();
    }
    if (found.slots() > 0 && (found.indices == nullptr || found.values == nullptr))
      fail(ErrorCode::invalid_value, function,
           ": the matrix has entries, but the pointer to its values or inner indices is null");
    return found;
  }
};

/// An expression that reads the arrays of the one inside it.
template <class Nested>
struct NestedReader : SparseReader<EigenType<Nested>> {
  using Inner = SparseReader<EigenType<Nested>>;

  template <class M>
  static auto arrays(const char* function, const M& a) {
    return Inner::arrays(function, a.nestedExpression());
  }
};

template <class Nested>
struct SparseReader<Eigen::Transpose<Nested>> : NestedReader<Nested> {
  static constexpr bool is_by_rows = !NestedReader<Nested>::is_by_rows;
};

template <class Scalar, class Nested>
struct SparseReader<EigenConjugate<Scalar, Nested>> : NestedReader<Nested> {
  static constexpr bool is_conjugated = !NestedReader<Nested>::is_conjugated;
};

/// A range of whole lines.
template <class Nested, int rows, int cols>
struct SparseReader<Eigen::Block<Nested, rows, cols, true>> : NestedReader<Nested> {
  static auto arrays(const char* function, const Eigen::Block<Nested, rows, cols, true>& a) {
    constexpr bool by_rows = NestedReader<Nested>::is_by_rows;
    const std::int64_t first = by_rows ? a.startRow() : a.startCol();
    auto found = NestedReader<Nested>::arrays(function, a);
    found.lines = by_rows ? a.rows() : a.cols();
    if (found.starts != nullptr) found.starts += first;
    if (found.lengths != nullptr) found.lengths += first;
    return found;
  }
};

}  // namespace spalier::detail
