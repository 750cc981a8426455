// Times Ifpack2's Chebyshev, symmetric Gauss-Seidel and RILUK against Spalier's, on one rank.
#include "driver/suite.hpp"
#include "example/distributed.hpp"

#include <spalier/smooth.hpp>

#include <Ifpack2_Chebyshev.hpp>
#include <Ifpack2_RILUK.hpp>
#include <Ifpack2_Relaxation.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

namespace spalier::bench {
namespace {

constexpr const char* ifpack2_usage =
    "Usage: spalier-ifpack2-speed MATRICES MESHES MATRIX...\n"
    "MATRICES and MESHES are the folders of spalier-bench's --matrices and --meshes, and\n"
    "MATRIX is as for spalier-bench --shrink --values=file. It prints Ifpack2's time, and\n"
    "Spalier's speed-up.\n";

using Exec = Kokkos::DefaultHostExecutionSpace;
using HostMatrix = CsrMatrix<double, int, int, Kokkos::HostSpace>;

/// Prints two cells, and returns the median speed-up of paired repeats.
double race_pairs(int repeats, const std::function<void()>& peer,
                  const std::function<void()>& own) {
  std::vector<std::pair<double, double>> samples;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double seconds = seconds_of(peer);
    samples.emplace_back(seconds / seconds_of(own), seconds);
  }
  std::sort(samples.begin(), samples.end());
  std::printf(" %.2f | %.2f |", 1e3 * samples[repeats / 2].second, samples[repeats / 2].first);
  return samples[repeats / 2].first;
}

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

/// Prints a matrix's cells, and returns its speed-ups.
std::vector<double> race_on(const Pattern& pattern) {
  using Integers = Kokkos::View<const int*, Kokkos::HostSpace>;
  if (pattern.values.empty() || pattern.is_complex)
    throw std::runtime_error("the matrix has no real values of its own");
  const Kokkos::View<double*, Kokkos::HostSpace> values("values", pattern.nnz());
  std::transform(pattern.values.begin(), pattern.values.end(), values.data(),
                 [](auto value) { return value.real(); });
  const HostMatrix local(pattern.rows, pattern.cols,
                         Integers(pattern.offsets.data(), pattern.offsets.size()),
                         Integers(pattern.indices.data(), pattern.indices.size()), values);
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

void print_smoothers(const std::vector<std::string>& words) {
  SuiteSettings suite{words[0], /*shrink=*/true};
  suite.keeps_values = true;
  suite.mesh_dir = words[1];
  std::vector<Problem> problems;
  for (std::size_t k = 2; k < words.size(); ++k) {
    for (const Problem& problem : problems_named(words[k], suite)) problems.push_back(problem);
  }
  const std::vector<const char*> races{"Chebyshev",           "Gauss-Seidel",
                                       "Chebyshev from zero", "Gauss-Seidel from zero",
                                       "RILUK's set-up",      "RILUK"};
  std::string rule = "| --- |";
  std::printf("| Matrix |");
  for (const char* name : races) {
    std::printf(" %s, ms | speed-up |", name);
    rule += " --: | --: |";
  }
  std::printf("\n%s\n", rule.c_str());
  std::vector<double> logs(races.size());
  for (const Problem& problem : problems) {
    std::printf("| %s |", problem.name.c_str());
    const std::vector<double> speed_ups = race_on(problem.make());
    for (std::size_t k = 0; k < logs.size(); ++k)
      logs[k] += std::log(speed_ups[k]) / static_cast<double>(problems.size());
    std::puts("");
  }
  std::printf("| Geometric mean |");
  for (const double mean : logs) std::printf(" | %.2f |", std::exp(mean));
  std::puts("");
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  if (argc < 4 || Tpetra::getDefaultComm()->getSize() > 1) {
    std::fputs(spalier::bench::ifpack2_usage, stderr);
    return 2;
  }
  try {
    spalier::bench::print_smoothers({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spalier-ifpack2-speed: %s\n", error.what());
    return 1;
  }
}
