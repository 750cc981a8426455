// Spreads a matrix over MPI ranks, and times a call on all of them.
#pragma once

#include <spalier/interop/tpetra.hpp>
#include <spalier/portable/trilinos.hpp>

#include <Tpetra_Core.hpp>

#include <vector>

/// Each rank has all of A, and keeps a range of its rows. A node's `unknowns` stay together.
inline Teuchos::RCP<Tpetra::CrsMatrix<>> distribute(
    const spalier::CsrMatrix<double, int, int, Kokkos::HostSpace>& A, int unknowns = 1) {
  using Global = Tpetra::Map<>::global_ordinal_type;
  const auto spread = [unknowns](std::int64_t size) {
    const auto comm = Tpetra::getDefaultComm();
    const std::size_t nodes = Tpetra::Map<>(size / unknowns, 0, comm).getMaxLocalIndex() + 1;
    return Teuchos::rcp(new Tpetra::Map<>(size, nodes * unknowns, 0, comm));
  };
  const auto range = spread(A.rows());
  const Global first = range->getMinGlobalIndex();
  std::vector<std::size_t> lengths(range->getMaxLocalIndex() + 1);
  for (std::size_t i = 0; i < lengths.size(); ++i)
    lengths[i] = A.offsets()(first + i + 1) - A.offsets()(first + i);
  auto result = Teuchos::rcp(new Tpetra::CrsMatrix<>(range, Teuchos::arrayViewFromVector(lengths)));
  std::vector<Global> columns;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const int start = A.offsets()(first + i);
    columns.assign(A.indices().data() + start, A.indices().data() + start + lengths[i]);
    result->insertGlobalValues(first + static_cast<Global>(i), static_cast<int>(lengths[i]),
                               A.values().data() + start, columns.data());
  }
  result->fillComplete(A.rows() == A.cols() ? range : spread(A.cols()), range);
  return result;
}

/// Until the last rank has finished.
template <class Work>
double seconds_of(const Work& work) {
  const auto wait_for_all = [] {
    Kokkos::fence();
    Tpetra::getDefaultComm()->barrier();
  };
  wait_for_all();
  const Kokkos::Timer timer;
  work();
  wait_for_all();
  return timer.seconds();
}

/// Has MueLu move its coarsest level, of at most 2000 rows, to one rank, if its direct solver is
/// wrong on several. Spalier needs no such help, but the unchanged program would converge slowly.
inline void gather_coarsest_level(Teuchos::ParameterList& list) {
  if (!spalier::detail::has_faulty_klu || Tpetra::getDefaultComm()->getSize() == 1) return;
  list.set("repartition: enable", true).set("repartition: start level", 1);
  list.set("repartition: min rows per proc", 1001).set("repartition: max imbalance", 1e9);
  list.sublist("repartition: params").set("algorithm", "block");  // it needs no coordinates
}
