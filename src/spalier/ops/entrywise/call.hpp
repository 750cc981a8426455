// What the calls of this folder share: their sparse operand, their checks and their new matrices.
#pragma once

#include <spalier/kernels/pattern/sorted_source.hpp>
#include <spalier/kernels/pattern/target.hpp>
#include <spalier/runtime/native_only.hpp>

namespace spalier::detail::entrywise {

/// Whether M is a sparse matrix without adaptors whose values kernels on Exec may change.
template <class Exec, class M>
constexpr bool is_editable() {
  if constexpr (is_matrix_for<Exec, M>()) {
    return !std::is_const_v<typename M::value_type>;
  } else {
    return false;
  }
}

/// A call on a sparse matrix of any format, with any adaptors.
template <class Exec, class Value, class Index>
struct MatrixCall {
  template <class M>
  MatrixCall(const char* name, const M& matrix, const Options& options)
      : MatrixCall(name, as_ref(stored(whole_of(matrix))), adaptors_of(matrix), options) {}

  MatrixCall(const char* name, const MatrixRef<Value, Index>& matrix, const Adaptors& its_adaptors,
             const Options& options)
      : call(name, options), a(matrix), adaptors(its_adaptors) {
    check_native_only(call, options);
    call.trace([&] { return join(a.describe(adaptors.op), "; on ", Exec::name(), ": native"); });
  }

  std::int64_t rows() const { return adaptors.rows_of(a); }
  std::int64_t cols() const { return adaptors.cols_of(a); }

  /// Checks the pattern, and reads it as sorted CSR. Waits.
  SortedSource<Exec, Index> sorted(const Exec& exec, EmptyRows empty = EmptyRows::listed) const {
    return {call, exec, a, adaptors, empty};
  }

  /// Throws `invalid_size` unless a vector has the expected length.
  void check_length(const char* name, std::int64_t length, std::int64_t expected) const {
    if (length == expected) return;
    call.fail(ErrorCode::invalid_size, adaptors.triangle ? "the triangle" : adaptors.op.name(),
              " is ", rows(), " x ", cols(), ", but ", name, " has ", length, " entries (expected ",
              expected, ")");
  }

  /// Checks an output with an entry for each row.
  template <class Out>
  void check_output(const char* name, const Strided<Out>& output) const {
    check_length(name, output.size, rows());
    if (output.stride == 0)
      call.fail(ErrorCode::invalid_value, name, " has stride 0, so its entries share memory");
    if (a.overlaps(output.footprint()))
      call.fail(ErrorCode::invalid_value, name, " shares memory with the matrix");
  }

  /// Checks an input of a call that changes the matrix.
  template <class In>
  void check_apart(const char* name, const Strided<In>& input) const {
    if (overlap(input.footprint(), a.value_array().footprint()))
      call.fail(ErrorCode::invalid_value, name, " shares memory with the matrix's values");
  }

  Call call;
  MatrixRef<Value, Index> a;
  Adaptors adaptors;
};

template <class Exec, class M>
using CallOn = MatrixCall<Exec, ValueOf<Unwrapped<M>>, IndexOf<Unwrapped<M>>>;

/// A new sorted CSR matrix in the memory of `exec`, while it is being built.
template <class Exec, class Value, class Index, class Offset>
class NewCsr {
 public:
  /// Throws `invalid_size` or `overflow` unless Index can number the shape.
  NewCsr(const Call& call, const Exec& exec, std::int64_t rows, std::int64_t cols, Base base)
      : call_(call), exec_(exec), rows_(rows), cols_(cols), base_(base) {
    check_shape(call.name(), rows, cols, 0, max_index<Index>);
  }

  /// Throws `overflow` or `out_of_memory` unless so many entries fit.
  void check_count(std::int64_t entries, const char* noun = "entries") const {
    if (entries > max_entries<Offset>(base_)) {
      call_.fail(ErrorCode::overflow, "the result has ", entries, " ", noun,
                 ", but its offset type counts only ", max_entries<Offset>(base_),
                 "; name a 64-bit one among the call's template arguments");
    }
    check_memory(call_, exec_, join(entries, " ", noun), entries, sizeof(Value) + sizeof(Index));
  }

  /// start(arrays) may launch kernels on the pattern, which run while the values are allocated.
  template <class Start>
  CsrArrays<Value, SignedIndex<Index>> allocate(std::int64_t entries, const Start& start) {
    check_count(entries);
    const auto target = views_.target(exec_, base_);
    auto arrays = target.allocate_pattern(rows_, entries);
    start(arrays);
    target.allocate_values(arrays, entries);
    return arrays;
  }

  /// Waits for the kernels that fill the arrays.
  CsrMatrix<Value, Index, Offset, typename Exec::memory_space> finish() const {
    fence(exec_, "spalier::new_matrix");
    return {rows_, cols_, views_.offsets, views_.indices, views_.values, base_, Order::sorted};
  }

 private:
  const Call& call_;
  const Exec& exec_;
  std::int64_t rows_;
  std::int64_t cols_;
  Base base_;
  CsrViews<Value, Index, Offset, typename Exec::memory_space> views_;
};

/// The matrix that a call builds from parts of an M. Index and Offset are void unless it names
/// them.
template <class Exec, class M, class Index, class Offset>
using NewCsrFrom =
    NewCsr<Exec, ValueOf<Unwrapped<M>>, OrElse<Index, typename Unwrapped<M>::index_type>,
           OrElse<Offset, typename Unwrapped<M>::offset_type>>;

/// Stops compilation with one message if a type is wrong.
template <class Exec, class M, class Index, class Offset>
constexpr bool accepts_selection() {
  constexpr bool matrix = is_matrix_for<Exec, Unwrapped<M>>();
  static_assert(
      matrix,
      "spalier::submatrix, prune and select take an execution space instance, and a sparse "
      "matrix that is not prepared, in memory that it can access");
  if constexpr (matrix) {
    using Own = IndexOf<Unwrapped<M>>;
    constexpr bool integers = is_index<OrElse<Index, Own>> && is_index<OrElse<Offset, Own>> &&
                              sizeof(OrElse<Index, Own>) == sizeof(Own);
    static_assert(integers,
                  "spalier: a selection's Index and Offset must be integers of 32 or 64 bits, and "
                  "Index as wide as the matrix's; cast changes the width");
    return integers;
  } else {
    return false;
  }
}

}  // namespace spalier::detail::entrywise
