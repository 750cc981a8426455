// The incomplete factorisations as a textbook gives them: single entries, one row after another, in
// long double.
#pragma once

#include "support/host_formats.hpp"

#include <spalier/preconditioner.hpp>

#include <map>

namespace spalier::test::factor_tests {

struct Factorisation {
  bool cholesky = false;
  int fill = 0;
  Ordering ordering = Ordering::natural;
  double shift = 0;
};

class ReferenceFactors {
 public:
  /// `a` is sorted, without repeats, and consists of whole blocks of that side. Levels and colours
  /// are those of the blocks. Nothing is pivoted, which for blocks changes only the rounding.
  ReferenceFactors(const HostMatrix& a, const Factorisation& method, int side = 1);

  /// The caller's row whose pivot ended the factorisation, or -1.
  std::int64_t breakdown() const { return breakdown_; }
  const Integers& order() const { return order_; }

  /// What Preconditioner::factors must give.
  HostMatrix factors() const;
  /// op(M)⁻¹ b.
  Numbers solve(Op op, const Numbers& b) const;

 private:
  using Long = std::complex<long double>;
  using Row = std::map<std::int64_t, Long>;

  void eliminate();

  bool cholesky_;
  int side_;
  Integers order_;
  /// L without its unit diagonal, and U.
  std::vector<Row> rows_;
  /// Each row as it was when the columns before its own block had been eliminated.
  std::vector<Row> block_rows_;
  std::int64_t breakdown_ = -1;
};

}  // namespace spalier::test::factor_tests
