// A diagonal block D of U is stored as dense factors: L U is D with its rows in another order, and
// L's unit diagonal is left out. Its inverse would be quicker to apply, but rounding that loses as
// many digits as D's condition number has.
#pragma once

#include <spalier/ops/factor/parameters.hpp>
#include <spalier/ops/solve/pivot.hpp>

namespace spalier::detail::factor {

/// For each row of L U, the row of D that it is, in a hexadecimal digit.
struct RowOrder {
  static_assert(largest_side <= 8);
  std::uint32_t digits = 0x76543210U;

  KOKKOS_FORCEINLINE_FUNCTION int operator[](int place) const {
    return static_cast<int>(digits >> shift_of(place) & 0xFU);
  }

  KOKKOS_FORCEINLINE_FUNCTION void exchange(int one, int other) {
    const std::uint32_t difference = (digits >> shift_of(one) ^ digits >> shift_of(other)) & 0xFU;
    digits ^= difference << shift_of(one) | difference << shift_of(other);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static unsigned shift_of(int place) {
    return 4 * static_cast<unsigned>(place);
  }
};

/// Reads a block whose elements lie `stride` apart, row by row.
template <class Value>
struct BlockReader {
  const Value* first;
  std::int64_t stride;
  int side;
  bool conjugate;

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(int i, int j) const {
    return conjugate_if(conjugate, first[(i * side + j) * stride]);
  }
};

/// Solves D x = b, where `at` reads the factors. With `transposed` it solves with D's transpose,
/// and `at` reads the transposed factors. `room` is at least the side.
template <int room, class Value, class Sum>
KOKKOS_FORCEINLINE_FUNCTION void solve_pivot_block(const BlockReader<Value>& at, RowOrder order,
                                                   bool transposed, const Sum* b, Sum* x) {
  using Pivot = solve::Pivot<Value, Sum>;
  const int side = at.side;
  Sum line[room] = {};
  for (int i = 0; i < side; ++i) {
    Sum rest = b[transposed ? i : order[i]];
    for (int j = 0; j < i; ++j) rest -= multiply<Sum>(at(i, j), line[j]);
    line[i] = transposed ? Pivot(at(i, i)).divide(rest) : rest;
  }
  for (int i = side - 1; i >= 0; --i) {
    Sum rest = line[i];
    for (int j = side - 1; j > i; --j) rest -= multiply<Sum>(at(i, j), line[j]);
    line[i] = transposed ? rest : Pivot(at(i, i)).divide(rest);
    x[transposed ? order[i] : i] = line[i];
  }
}

}  // namespace spalier::detail::factor
