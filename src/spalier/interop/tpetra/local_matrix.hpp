// One rank's part of a Tpetra matrix, as a format.
#pragma once

#include <spalier/interop/kokkos_kernels.hpp>
#include <spalier/interop/tpetra/collective.hpp>

#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_CrsMatrix.hpp>

namespace spalier {
namespace detail {

/// The types that go with a Tpetra matrix or operator.
template <class Operator>
struct TpetraTypes {
  using Scalar = typename Operator::scalar_type;
  using Local = typename Operator::local_ordinal_type;
  using Global = typename Operator::global_ordinal_type;
  using Node = typename Operator::node_type;
  /// One of Trilinos's class templates, for these four.
  template <template <class, class, class, class> class Class>
  using Of = Class<Scalar, Local, Global, Node>;
  using Crs = Of<Tpetra::CrsMatrix>;
  using Rows = Of<Tpetra::RowMatrix>;
  using Vectors = Of<Tpetra::MultiVector>;
  using Vector = Of<Tpetra::Vector>;
  using Map = Tpetra::Map<Local, Global, Node>;
  using Exec = typename Crs::execution_space;
  using Value = typename Crs::impl_scalar_type;
  using Offset = typename Crs::local_matrix_device_type::row_map_type::non_const_value_type;
  using Csr = CsrMatrix<Value, Local, Offset, typename Exec::memory_space>;
  using Column = Kokkos::View<Value*, typename Exec::memory_space>;
};

template <class Matrix>
inline constexpr bool is_block_matrix =
    std::is_base_of_v<typename TpetraTypes<Matrix>::template Of<Tpetra::BlockCrsMatrix>, Matrix>;

/// Tpetra has renamed the plain way to ask this.
template <class Map>
std::int64_t local_size(const Map& map) {
  return std::int64_t{map.getMaxLocalIndex()} + 1;
}

inline void check_fill_complete(const char* function, bool is_complete) {
  if (!is_complete) fail(ErrorCode::invalid_value, function, ": the matrix is not fill complete");
}

/// It is collective: all ranks throw if the matrix is not fill complete on one.
template <class Matrix>
void check_fill_complete_everywhere(const char* function, const Matrix& a) {
  collectively(*a.getRowMap()->getComm(),
               [&] { check_fill_complete(function, a.isFillComplete()); });
}

/// Runs work(), which uses something that was made for a pattern. False if it had another one.
template <class Work>
bool fits_pattern(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_size && error.code() != ErrorCode::invalid_pattern)
      throw;
    return false;
  }
}

/// Gives a prepared object the values of `a`. False if it is empty, or has another pattern.
template <class Exec, class Prepared, class Matrix>
bool update_if_same_pattern(const Exec& exec, Prepared& prepared, const Matrix& a) {
  return !prepared.empty() && fits_pattern([&] { prepared.update_values(exec, a); });
}

}  // namespace detail

/// This rank's rows as a CsrMatrix on Tpetra's device Views, with the local indices of the row and
/// column maps. On a GPU, Tpetra refuses host access to A while the result lives. Throws
/// `invalid_value` unless A is fill complete.
template <class Scalar, class Local, class Global, class Node>
auto as_matrix(const Tpetra::CrsMatrix<Scalar, Local, Global, Node>& A) {
  detail::check_fill_complete("as_matrix", A.isFillComplete());
  return spalier::as_matrix(A.getLocalMatrixDevice());
}

/// This rank's block rows as a BsrMatrix with const values, and otherwise like the form above.
template <class Scalar, class Local, class Global, class Node>
auto as_matrix(const Tpetra::BlockCrsMatrix<Scalar, Local, Global, Node>& A) {
  using Layout =
      typename Tpetra::BlockCrsMatrix<Scalar, Local, Global, Node>::little_block_type::array_layout;
  detail::check_fill_complete("as_matrix", A.getCrsGraph().isFillComplete());
  const auto graph = A.getCrsGraph().getLocalGraphDevice();
  const int side = static_cast<int>(A.getBlockSize());
  return BsrMatrix(
      detail::local_size(*A.getRowMap()), detail::local_size(*A.getColMap()),
      Block{side, side, std::is_same_v<Layout, Kokkos::LayoutRight>}, graph.row_map, graph.entries,
      detail::leading_rows(A.getValuesDevice(), detail::extent_of(graph.entries) * side * side));
}

namespace detail {

/// as_matrix(a), with the type of the matrices that Spalier builds.
template <class Crs>
typename TpetraTypes<Crs>::Csr local_rows(const Crs& a) {
  const auto local = spalier::as_matrix(a);
  return {local.rows(), local.cols(), local.offsets(), local.indices(), local.values()};
}

}  // namespace detail
}  // namespace spalier
