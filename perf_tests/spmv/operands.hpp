// SpMV, as each library is asked for it.
#pragma once

#include "driver/contender.hpp"

namespace spalier::bench {

/// y = op(A) x, with everything on the device.
template <class Value>
struct Product {
  CsrMatrix<Value> a;
  CsrMatrix<Value> explicit_op;  ///< op(A) as a matrix of its own; `a` itself for Op::normal
  Op op;
  Kokkos::View<Value*> x;
  Kokkos::View<Value*> y;
  AnyMatrix<Value> stored;       ///< `a` in the format that is timed
  Mirror mirror = Mirror::none;  ///< what Spalier is told of `a`, which is whole
  /// x and y are cut evenly into so many vectors, which are multiplied in turn. Only the prepared
  /// contenders of cuSPARSE and MKL take more than one.
  int vectors = 1;

  Value* x_at(int vector) const { return x.data() + x.size() / vectors * vector; }
  Value* y_at(int vector) const { return y.data() + y.size() / vectors * vector; }
};

/// Each adds the contenders of one library, and is defined only if that library was found.
template <class Value>
void add_spalier(const Product<Value>& product, const Arguments& arguments,
                 std::vector<Contender>& contenders);
template <class Value>
void add_cusparse(const Product<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_kokkos_kernels(const Product<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_mkl(const Product<Value>& product, std::vector<Contender>& contenders);
template <class Value>
void add_eigen(const Product<Value>& product, std::vector<Contender>& contenders);

}  // namespace spalier::bench
