// The one form that a CSR matrix takes inside the library: const, unmanaged and signed.
#pragma once

#include <spalier/formats/adaptors.hpp>
#include <spalier/formats/csr_matrix.hpp>
#include <spalier/formats/positions.hpp>

namespace spalier::detail {

template <class Index>
struct CsrPattern {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  Positions offsets;  ///< may be empty if nnz is 0
  const Index* indices = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION int base() const { return offsets.base; }

  /// Counts from 0, whatever the base.
  KOKKOS_FORCEINLINE_FUNCTION Index column(std::int64_t entry) const {
    return indices[entry] - base();
  }

  /// The row that holds an entry, known to be in [first, last).
  KOKKOS_INLINE_FUNCTION std::int64_t row_of(std::int64_t entry, std::int64_t first,
                                             std::int64_t last) const {
    return first_where(first, last - 1, [&](std::int64_t row) { return offsets[row + 1] > entry; });
  }

  KOKKOS_INLINE_FUNCTION std::int64_t row_of(std::int64_t entry) const {
    return row_of(entry, 0, rows);
  }

  /// The row that holds an entry, known to be `row` or later, and quick if it is close.
  KOKKOS_INLINE_FUNCTION std::int64_t row_from(std::int64_t entry, std::int64_t row) const {
    if (offsets[row + 1] > entry) return row;
    return offsets[row + 2] > entry ? row + 1 : row_of(entry, row + 2, rows);
  }
};

template <class Value, class Index>
struct CsrRef : CsrPattern<Index> {
  const Value* values = nullptr;
  Order order = Order::unknown;

  bool overlaps(const Footprint& other) const {
    return overlap(other, footprint_of(values, this->nnz)) ||
           overlap(other, footprint_of(this->indices, this->nnz)) ||
           overlap(other, this->offsets.footprint(this->rows + 1));
  }

  /// For the trace.
  std::string describe(Reading reading = {}) const {
    return join(reading.name(), " with A CSR ", this->rows, " x ", this->cols, ", ", this->nnz,
                " entries of ", name_of(kind_of<Value>), ", ", 8 * sizeof(Index), "-bit indices, ",
                this->offsets.wide ? 64 : 32, "-bit offsets, base ", this->base(),
                order == Order::sorted ? ", sorted" : "");
  }
};

template <class Value, class Index, class Offset, class MemorySpace>
CsrRef<std::remove_const_t<Value>, SignedIndex<Index>> as_ref(
    const CsrMatrix<Value, Index, Offset, MemorySpace>& matrix) {
  const Positions offsets{matrix.offsets().data(), sizeof(Offset) == 8,
                          matrix.base() == Base::one ? 1 : 0};
  return {{matrix.rows(), matrix.cols(), matrix.nnz(), offsets,
           reinterpret_cast<const SignedIndex<Index>*>(matrix.indices().data())},
          matrix.values().data(),
          matrix.order()};
}

/// Whether M is a CSR matrix, without adaptors, that kernels on Exec can read.
template <class Exec, class M>
constexpr bool is_csr_for() {
  if constexpr (is_csr<M>) {
    return can_access<Exec, typename M::memory_space>;
  } else {
    return false;
  }
}

}  // namespace spalier::detail
