// SpMM, as each library is asked for it.
#pragma once

#include "driver/batches.hpp"

namespace spalier::bench {

/// C = op(A) B.
template <class Value>
struct MatrixProduct {
  SparseBatch<Value> a;
  Op op;
  Dense<Value> b;
  Dense<Value> c;
  bool by_rows;
  Mirror mirror = Mirror::none;  ///< what Spalier is told of `a`, which is whole

  int columns() const { return b.extent_int(2); }
  MatrixProduct member(int i) const {
    return {a.member(i), op, member_of(b, i), member_of(c, i), by_rows};
  }
};

/// Each adds the contenders of one library. Those of the last three take one member, in CSR, and
/// Kokkos Kernels is timed in double only.
template <class Value>
void add_spalier(const MatrixProduct<Value>& product, const Arguments& arguments,
                 std::vector<Contender>& contenders);
template <class Value>
void add_cusparse(const MatrixProduct<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_kokkos_kernels(const MatrixProduct<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_mkl(const MatrixProduct<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_eigen(const MatrixProduct<Value>& product, std::vector<Contender>& contenders);

}  // namespace spalier::bench
