// What the kernels of sparse times sparse take. Every matrix is strictly sorted CSR, of any base.
// A *product* is one term a(i, k) b(k, j).
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/core/scalar.hpp>
#include <spalier/formats/patterns.hpp>

#include <functional>

namespace spalier::detail::spgemm {

/// The patterns of the two factors, which both have entries.
template <class Index>
struct FactorPatterns {
  CsrPattern<Index> a;
  CsrPattern<Index> b;
};

/// A consists of blocks of `height` x `depth` entries, and B of `depth` x `width`.
struct Blocks {
  int height = 1;
  int depth = 1;
  int width = 1;

  int products() const { return height * depth * width; }

  /// The most rows, up to `most`, into which each block row can be cut evenly.
  int rows_together(int most) const {
    while (height % most != 0) --most;
    return most;
  }
};

/// What the symbolic phase has learnt of a product's rows.
struct ProductRows {
  std::int64_t longest = 0;  ///< of A
  /// Of B; 0 if no row of A is so long that it matters.
  std::int64_t longest_met = 0;
  /// Of the result; 0 if the rows of A are too few or too unlike for it to matter.
  std::int64_t longest_result = 0;
  Blocks blocks = {};
};

/// Each stored c(i, j) = alpha (A B)(i, j) + beta c(i, j). Products that C has no entry for are
/// dropped. All three have entries.
template <class Sum, class Index>
struct SampledProduct {
  Factor<Sum>
      alpha;  ///< applied last, since alpha a could leave the range in which alpha (a b) lies
  CsrRef<Sum, Index> a;
  CsrRef<Sum, Index> b;
  Factor<Sum> beta;
  CsrPattern<Index> c;
  Sum* values;
  bool is_mask;  ///< if not, C has an entry for every product, and beta is 0
};

/// Whether a row of B is so much longer than the row of the mask that each of the mask's columns is
/// better searched for in it. `least` stands for the cost of starting a search.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_worth_searching(std::int64_t length,
                                                              std::int64_t wanted, int least) {
  constexpr int steps_of_a_search = 16;
  return length > least + steps_of_a_search * wanted;
}

/// The arrays of a pattern that a kernel is to fill in.
template <class Index>
struct PatternArrays {
  PositionWriter offsets;  ///< the indices get the base of these offsets
  Index* indices;
};

template <class Index>
struct NewPattern : PatternArrays<Index> {
  /// Work for the host while a GPU writes the pattern, or nothing. It need not be called.
  std::function<void()> meanwhile = {};
};

/// Gives the arrays for so many entries, or throws.
template <class Index>
using AllocatePattern = std::function<NewPattern<Index>(std::int64_t entries)>;

}  // namespace spalier::detail::spgemm
