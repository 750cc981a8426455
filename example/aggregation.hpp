// The prolongator of smoothed aggregation multigrid, for an operator whose constants are nearly in
// its null space.
//
// The roots of the aggregates are a maximal set of rows that lie more than two strong entries
// apart. They are found in rounds from fixed priorities, so every run and back end gets the same
// ones.
#pragma once

#include <spalier/diagonal.hpp>
#include <spalier/select.hpp>

namespace multigrid {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>;
using Matrix = sp::CsrMatrix<double>;
using Vector = Kokkos::View<double*>;

inline Rows each_of(const Exec& exec, std::int64_t count) {
  return {exec, 0, static_cast<int>(count)};
}

template <class T>
Kokkos::View<T*> uninitialised(const char* label, std::int64_t size) {
  return Kokkos::View<T*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
                          size);
}

/// The diagonal of A. Throws unless it is positive.
inline Vector positive_diagonal(const Exec& exec, const Matrix& A) {
  Vector d = uninitialised<double>("diagonal", A.rows());
  sp::diagonal(exec, A, d);
  const int rows = d.extent_int(0);
  int row = rows;
  Kokkos::parallel_reduce(
      "check diagonal", each_of(exec, rows),
      KOKKOS_LAMBDA(int i, int& first) {
        if (!(d(i) > 0) && i < first) first = i;
      },
      Kokkos::Min<int>(row));
  if (row < rows)
    throw std::domain_error("the matrix is not positive definite: on the level of " +
                            std::to_string(rows) + " rows, the diagonal entry of row " +
                            std::to_string(row) + " is not positive");
  return d;
}

/// What a row's key is once it has been decided. Until then it is a priority between the two.
constexpr unsigned no_root = 0;
constexpr unsigned root = ~0U;

/// The keys of the rows of a graph with a whole diagonal. A row without neighbours is no root.
inline Kokkos::View<unsigned*> find_roots(const Exec& exec, const Matrix& graph) {
  const Rows rows = each_of(exec, graph.rows());
  const int* const offsets = graph.offsets().data();
  const int* const indices = graph.indices().data();
  auto keys = uninitialised<unsigned>("keys", graph.rows());
  const auto nearby = uninitialised<unsigned>("greatest keys", graph.rows());
  const auto greatest = KOKKOS_LAMBDA(const unsigned* of, int i) {
    unsigned most = no_root;
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      if (of[indices[k]] > most) most = of[indices[k]];
    }
    return most;
  };
  Kokkos::parallel_for(
      "draw priorities", rows, KOKKOS_LAMBDA(int i) {
        // Both steps permute the numbers of 31 bits, so no two rows tie.
        unsigned bits = i;
        for (int round = 0; round < 2; ++round)
          bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU << 1U >> 1U;
        keys(i) = offsets[i + 1] - offsets[i] > 1 ? bits + 1 : no_root;
        nearby(i) = 1;
      });
  for (int undecided = 1; undecided > 0;) {
    Kokkos::parallel_for(
        "look at neighbours", rows, KOKKOS_LAMBDA(int i) {
          if (nearby(i) != root && nearby(i) != no_root) nearby(i) = greatest(keys.data(), i);
        });
    Kokkos::parallel_reduce(
        "decide", rows,
        KOKKOS_LAMBDA(int i, int& count) {
          if (keys(i) == root || keys(i) == no_root) return;
          const unsigned most = greatest(nearby.data(), i);
          if (most == root || most == keys(i))
            keys(i) = most == root ? no_root : root;
          else
            ++count;
        },
        undecided);
  }
  return keys;
}

/// Has a 1 in each row that has a strong entry, in the column of its aggregate. An entry is strong
/// if it is at least `threshold` times the geometric mean of its two diagonal entries.
inline Matrix tentative_prolongator(const Exec& exec, const Matrix& A, const Vector& d,
                                    double threshold) {
  const Matrix graph = sp::select(
      exec, A, KOKKOS_LAMBDA(int i, int j, double value) {
        return value / d(i) * (value / d(j)) >= threshold * threshold;
      });
  const auto keys = find_roots(exec, graph);
  const int rows = static_cast<int>(A.rows());
  const int* const offsets = graph.offsets().data();
  const int* const indices = graph.indices().data();

  // A row joins a neighbour's aggregate: in the first pass a root's, and in the second any.
  auto known = uninitialised<int>("aggregates", rows);
  auto next = uninitialised<int>("aggregates", rows);
  int aggregates = 0;
  Kokkos::parallel_scan(
      "number the roots", each_of(exec, rows),
      KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        if (is_final) known(i) = keys(i) == root ? before : -1;
        before += keys(i) == root ? 1 : 0;
      },
      aggregates);
  for (int pass = 0; pass < 2; ++pass) {
    Kokkos::parallel_for(
        "join", each_of(exec, rows), KOKKOS_LAMBDA(int i) {
          int found = known(i);
          for (int k = offsets[i]; found < 0 && k < offsets[i + 1]; ++k) found = known(indices[k]);
          next(i) = found;
        });
    std::swap(known, next);
  }

  const auto starts = uninitialised<int>("offsets", rows + 1);
  int entries = 0;
  Kokkos::parallel_scan(
      "list the members", each_of(exec, rows + 1),
      KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        const bool is_member = i < rows && known(i) >= 0;
        if (is_final) starts(i) = before;
        if (is_final && is_member) next(before) = known(i);
        before += is_member ? 1 : 0;
      },
      entries);
  const Vector ones = uninitialised<double>("ones", entries);
  Kokkos::deep_copy(exec, ones, 1.0);
  return {rows, aggregates, starts, Kokkos::subview(next, std::pair(0, entries)), ones};
}

/// Turns P = A T into (I - omega D⁻¹ A) T, with the omega that suits the largest eigenvalue of
/// D⁻¹A.
inline void smooth_prolongator(const Exec& exec, const Matrix& T, const Vector& d, double largest,
                               const Matrix& P) {
  const double omega = 1.5 / largest;
  const int* const members = T.offsets().data();
  const int* const aggregates = T.indices().data();
  const int* const offsets = P.offsets().data();
  const int* const indices = P.indices().data();
  double* const values = P.values().data();
  Kokkos::parallel_for(
      "smooth P", each_of(exec, P.rows()), KOKKOS_LAMBDA(int i) {
        const int own = members[i] < members[i + 1] ? aggregates[members[i]] : -1;
        for (int k = offsets[i]; k < offsets[i + 1]; ++k)
          values[k] = (indices[k] == own ? 1 : 0) - omega * values[k] / d(i);
      });
}

}  // namespace multigrid
