// One way of computing what is being timed.
#pragma once

#include "bench_config.hpp"
#include "driver/arguments.hpp"
#include "driver/result.hpp"

#include <spalier/core/array.hpp>
#include <spalier/core/numbers.hpp>
#include <spalier/formats/bsr_matrix.hpp>
#include <spalier/formats/coo_matrix.hpp>
#include <spalier/formats/csc_matrix.hpp>
#include <spalier/formats/csr_matrix.hpp>
#include <spalier/formats/ell_matrix.hpp>
#include <spalier/portable/launch.hpp>

#include <functional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace spalier::bench {

using Exec = Kokkos::DefaultExecutionSpace;

/// Not initialised.
template <class T>
Kokkos::View<T*> new_array(std::int64_t count) {
  return detail::allocate_view<T>("bench::array", Exec(), count);
}

enum class Op { normal, transposed, adjoint };

/// A symmetric or Hermitian matrix is applied as it is.
inline Op op_named(const std::string& name) {
  return name == "transposed" ? Op::transposed : name == "adjoint" ? Op::adjoint : Op::normal;
}

template <class Value>
using AnyMatrix = std::variant<CsrMatrix<Value>, CscMatrix<Value>, CooMatrix<Value>,
                               EllMatrix<Value>, BsrMatrix<Value>>;

/// A matrix of a set is left out of a case, or a contender out of a race. That is no failure.
struct Unsuited : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A contender that is ready to run.
struct Runner {
  std::function<void()> run;
  std::string detail = {};
  double bytes = 0;                        ///< that it holds beside the matrix, where known
  std::function<void()> update = {};       ///< takes new values, where it can
  std::function<double()> bytes_now = {};  ///< where running may add to `bytes`
  /// Stands in for `run` in the check, where `run` works on copies of the operands.
  std::function<void()> run_for_check = {};
  /// Only a whole solve has it. It checks the last run, in place of the race's check.
  std::function<Convergence()> convergence = {};
};

struct Contender {
  std::string library;  ///< as in --backend
  /// "plain" has no set-up; "prepared" has; "explicit" is prepared on op(A) as a matrix of its own;
  /// "sell" and "explicit-sell" are those two after a conversion to sliced ELL;
  /// "live" is prepared with Options::live_values; "whole-storage" is prepared without being told
  /// of the symmetry;
  /// "narrow" is prepared in single precision; "by-column" is an SpMV or SpSV for each column;
  /// "looped" is a call for each member of a batch; "whole" is SpGEMM from the start to a sorted
  /// result, and "numeric" its second phase; "spmv" is a
  /// prepared product beside a smoother; "by-ilu" is IC by a peer's ILU. A whole solve has its
  /// method's name. Where a library has several contenders in one mode,
  /// the fastest is reported.
  std::string mode;
  std::function<Runner()> set_up;  ///< is timed; throws Unsuited, or what went wrong
  std::string name = {};           ///< tells its failure from another's in the same mode
};

/// A value type as --type names it.
template <class Value>
inline constexpr const char* type_name = detail::is_complex<Value>
                                             ? (sizeof(Value) == 8 ? "complex-float"
                                                                   : "complex-double")
                                             : (sizeof(Value) == 4 ? "float" : "double");

/// In the solves, SpGEMM, the conversions and the vector operations, peers are timed only in
/// double.
template <class Value>
inline constexpr bool has_peers = std::is_same_v<Value, double>;

}  // namespace spalier::bench
