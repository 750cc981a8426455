// Times Tpetra's sparse products against Spalier's on one rank, for multigrid's A P and R (A P).
#include "driver/generators.hpp"
#include "trilinos_speed.hpp"

#include <spalier/convert.hpp>
#include <spalier/spgemm.hpp>

#include <TpetraExt_MatrixMatrix.hpp>

namespace spalier::bench {
namespace {

using Peer = Teuchos::RCP<Tpetra::CrsMatrix<>>;

Teuchos::RCP<const Tpetra::Map<>> map_of(std::int64_t size) {
  return Teuchos::rcp(new Tpetra::Map<>(size, 0, Tpetra::getDefaultComm()));
}

Peer in_tpetra(const HostMatrix& a) {
  using Local = Tpetra::CrsMatrix<>::local_matrix_type;
  const Local::row_map_type::non_const_type offsets("offsets", a.rows() + 1);
  const Local::index_type::non_const_type indices("indices", a.nnz());
  const Local::values_type values("values", a.nnz());
  std::copy_n(a.offsets().data(), offsets.size(), offsets.data());
  std::copy_n(a.indices().data(), indices.size(), indices.data());
  std::copy_n(a.values().data(), values.size(), values.data());
  const auto rows = map_of(a.rows());
  const auto cols = map_of(a.cols());
  Peer peer = Teuchos::rcp(new Tpetra::CrsMatrix<>(rows, cols, offsets, indices, values));
  peer->expertStaticFillComplete(cols, rows);
  return peer;
}

/// As MueLu calls it. If `c` holds the last result, Tpetra reuses its graph.
void multiply(const Peer& a, const Peer& b, Peer& c) {
  if (c.is_null()) {
    c = Teuchos::rcp(new Tpetra::CrsMatrix<>(a->getRowMap(), 0));
  } else {
    c = Teuchos::rcp(new Tpetra::CrsMatrix<>(c->getCrsGraph()));
  }
  const auto list = Teuchos::parameterList();
  list->set("compute global constants", false);
  Tpetra::MatrixMatrix::Multiply(*a, false, *b, false, *c, true, "", list);
}

void expect_equal(const HostMatrix& own, const Peer& peer) {
  const auto local = peer->getLocalMatrix();
  bool is_equal = own.nnz() == static_cast<std::int64_t>(local.nnz());
  for (std::int64_t k = 0; is_equal && k < own.nnz(); ++k) {
    is_equal = own.indices()(k) == peer->getColMap()->getGlobalElement(local.graph.entries(k)) &&
               std::abs(own.values()(k) - local.values(k)) <= 1e-12 * local.values(k);
  }
  if (!is_equal) throw std::runtime_error("the result differs from Tpetra's");
}

std::vector<double> race_on(const Pattern& pattern) {
  if (pattern.rows != pattern.cols) throw std::runtime_error("the matrix is not square");
  const Exec exec;
  const Pattern of_p = pattern.prolongator ? *pattern.prolongator : smoothed_aggregation(pattern);
  const HostMatrix a = on_host(pattern);
  const HostMatrix p = on_host(of_p);
  const HostMatrix r = to_csr(exec, transposed(p));
  const Peer peer_a = in_tpetra(a);
  const Peer peer_p = in_tpetra(p);
  const Peer peer_r = in_tpetra(r);
  Peer peer_ap;
  Peer peer_rap;
  const auto peer_reuses = [&] {
    multiply(peer_a, peer_p, peer_ap);
    multiply(peer_r, peer_ap, peer_rap);
  };
  const auto peer_anew = [&] {
    peer_ap = peer_rap = Teuchos::null;
    peer_reuses();
  };

  HostMatrix ap;
  HostMatrix rap;
  constexpr int repeats = 3;
  const double whole = race_pairs(repeats, peer_anew, [&] {
    ap = rap = {};
    ap = spgemm(exec, 1, a, p);
    rap = spgemm(exec, 1, r, ap);
  });
  expect_equal(rap, peer_rap);

  const auto first = spgemm_symbolic(exec, a, p);
  const auto second = spgemm_symbolic(exec, r, ap);
  ap = first.make_result(exec);
  rap = second.make_result(exec);
  const auto numeric = [&] {
    spgemm_numeric(exec, first, 1, a, p, ap);
    spgemm_numeric(exec, second, 1, r, ap, rap);
  };
  std::vector<double> speed_ups{whole, race_pairs(repeats, peer_anew, numeric),
                                race_pairs(repeats, peer_reuses, numeric)};
  expect_equal(rap, peer_rap);
  return speed_ups;
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  using namespace spalier::bench;
  return RaceTable{"spalier-galerkin-speed",
                   "It prints Tpetra's time for R (A P), and Spalier's speed-up.",
                   {"", /*shrink=*/true, /*squared=*/true},
                   {"Whole", "Whole, against numeric", "With its graphs reused, against numeric"},
                   race_on}
      .run(argc, argv);
}
