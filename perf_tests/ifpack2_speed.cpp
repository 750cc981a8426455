// Times Ifpack2's Chebyshev, symmetric Gauss-Seidel and RILUK against Spalier's, on one rank.
#include "trilinos_speed.hpp"

#include <spalier/smooth.hpp>

#include <Ifpack2_Chebyshev.hpp>
#include <Ifpack2_RILUK.hpp>
#include <Ifpack2_Relaxation.hpp>

namespace spalier::bench {
namespace {

template <class Peer>
Teuchos::RCP<Peer> computed(const Teuchos::RCP<const Tpetra::RowMatrix<>>& a,
                            const Teuchos::ParameterList& list) {
  const auto peer = Teuchos::rcp(new Peer(a));
  peer->setParameters(list);
  peer->initialize();
  peer->compute();
  return peer;
}

/// Checks that both give one result, and races them.
template <class Peer>
double race_smoothers(const Teuchos::RCP<Tpetra::CrsMatrix<>>& a,
                      const Teuchos::ParameterList& list,
                      const Preconditioner<double, int, Exec>& m, bool from_zero) {
  const Teuchos::RCP<Peer> peer = computed<Peer>(a, list);
  Tpetra::Vector<> b(a->getRangeMap());
  Tpetra::Vector<> x(a->getDomainMap());
  b.randomize();
  x.randomize();
  const auto copy_of = [](const Tpetra::Vector<>& vector) {
    Kokkos::View<double*, Kokkos::HostSpace> copy("copy", vector.getLocalLength());
    vector.get1dCopy(Teuchos::arrayView(copy.data(), static_cast<std::ptrdiff_t>(copy.size())));
    return copy;
  };
  const auto own_b = copy_of(b);
  const auto own_x = copy_of(x);
  const auto own = [&] {
    from_zero ? precondition(Exec(), m, own_b, own_x) : smooth(Exec(), m, own_b, own_x);
  };
  own();
  peer->apply(b, x);
  const auto expected = copy_of(x);
  const double slack = 1e-10 * x.normInf();
  for (std::size_t row = 0; row < expected.size(); ++row) {
    if (!(std::abs(own_x(row) - expected(row)) <= slack))
      throw std::runtime_error("the result differs from Ifpack2's");
  }
  return race_pairs(
      11, [&] { peer->apply(b, x); }, own);
}

std::vector<double> race_on(const Pattern& pattern) {
  if (pattern.values.empty() || pattern.is_complex)
    throw std::runtime_error("the matrix has no real values of its own");
  const HostMatrix local = on_host(pattern);
  const auto a = distribute(local);
  const auto polynomial = prepare(Exec(), local, Chebyshev{3});
  const auto sweeps = prepare(Exec(), local, GaussSeidel{});
  std::vector<double> speed_ups;
  for (const bool from_zero : {false, true}) {
    Teuchos::ParameterList list;
    list.set("chebyshev: degree", 3)
        .set("chebyshev: max eigenvalue", polynomial.largest_eigenvalue())
        .set("chebyshev: boost factor", 1.0)
        .set("chebyshev: zero starting solution", from_zero);
    speed_ups.push_back(
        race_smoothers<Ifpack2::Chebyshev<Tpetra::RowMatrix<>>>(a, list, polynomial, from_zero));
    list = Teuchos::ParameterList();
    list.set("relaxation: type", "Symmetric Gauss-Seidel")
        .set("relaxation: zero starting solution", from_zero);
    speed_ups.push_back(
        race_smoothers<Ifpack2::Relaxation<Tpetra::RowMatrix<>>>(a, list, sweeps, from_zero));
  }
  using Riluk = Ifpack2::RILUK<Tpetra::RowMatrix<>>;
  speed_ups.push_back(race_pairs(
      3, [&] { computed<Riluk>(a, {}); }, [&] { prepare(Exec(), local, Ilu{}); }));
  speed_ups.push_back(race_smoothers<Riluk>(a, {}, prepare(Exec(), local, Ilu{}), true));
  return speed_ups;
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  using namespace spalier::bench;
  return RaceTable{
      "spalier-ifpack2-speed",
      "The matrices keep their values. It prints Ifpack2's time, and Spalier's speed-up.",
      {"", /*shrink=*/true, /*squared=*/false, /*keeps_values=*/true},
      {"Chebyshev", "Gauss-Seidel", "Chebyshev from zero", "Gauss-Seidel from zero",
       "RILUK's set-up", "RILUK"},
      race_on}
      .run(argc, argv);
}
