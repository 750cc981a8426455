// The operands of SpSV and SpSM, all on the device. T is a triangle alone, in sorted CSR, so each
// row of a lower one ends with its diagonal entry, and each row of an upper one starts with it.
#pragma once

#include "driver/batches.hpp"

namespace spalier::bench {

struct SolveForm {
  bool is_upper;  ///< of T as it is stored
  Op op;
  /// Only for cuSPARSE and MKL, whose T may also hold the other triangle, as their factors do.
  bool is_unit = false;
};

/// op(T) x = b.
template <class Value>
struct VectorSolve {
  CsrMatrix<Value> t;
  SolveForm form;
  Kokkos::View<Value*> b;
  Kokkos::View<Value*> x;
  /// b and x are cut evenly into so many vectors, which are solved for in turn. Only the peers take
  /// more than one.
  int vectors = 1;

  Value* b_at(int vector) const { return b.data() + b.size() / vectors * vector; }
  Value* x_at(int vector) const { return x.data() + x.size() / vectors * vector; }
};

/// op(T) X = B, where B and X have one member.
template <class Value>
struct MatrixSolve {
  CsrMatrix<Value> t;
  SolveForm form;
  Dense<Value> b;
  Dense<Value> x;
  bool by_rows;

  int columns() const { return b.extent_int(2); }
};

/// Each adds the contenders of one library, and is defined only if that library was found.
/// Kokkos Kernels and the serial loop cannot transpose, and add none unless the op is normal.
template <class Value>
void add_spalier(const VectorSolve<Value>& solve, const Arguments& arguments,
                 std::vector<Contender>& contenders);
template <class Value>
void add_spalier(const MatrixSolve<Value>& solve, const Arguments& arguments,
                 std::vector<Contender>& contenders);
void add_cusparse(const VectorSolve<double>& solve, std::vector<Contender>& contenders);
void add_cusparse(const MatrixSolve<double>& solve, std::vector<Contender>& contenders);
void add_mkl(const VectorSolve<double>& solve, std::vector<Contender>& contenders);
void add_mkl(const MatrixSolve<double>& solve, std::vector<Contender>& contenders);
void add_kokkos_kernels(const VectorSolve<double>& solve, std::vector<Contender>& contenders);
void add_eigen(const VectorSolve<double>& solve, std::vector<Contender>& contenders);
void add_serial_loop(const VectorSolve<double>& solve, std::vector<Contender>& contenders);
void add_serial_loop(const MatrixSolve<double>& solve, std::vector<Contender>& contenders);

}  // namespace spalier::bench
