// Ten times the matrix costs no call much more than ten times the time and the memory.
#include "support/every_call.hpp"
#include "support/ledger.hpp"

namespace spalier::test {
namespace {

double least_seconds(const NamedCall& call) {
  double least = inf;
  for (int turn = 0; turn < 3; ++turn) {
    const Kokkos::Timer timer;
    call.run();
    Kokkos::fence();
    least = std::min(least, timer.seconds());
  }
  return least;
}

double peak_bytes(const NamedCall& call) {
  const Ledger ledger;
  call.run();
  return static_cast<double>(ledger.peak_bytes());
}

/// The ratios go to the report of --gtest_output, per tenfold of entries.
void expect_linear_growth(const HostMatrix& small, const HostMatrix& large) {
  const double growth =
      static_cast<double>(large.indices.size()) / static_cast<double>(small.indices.size());
  const std::vector<NamedCall> before = every_call({}, small);
  const std::vector<NamedCall> after = every_call({}, large);
  for (std::size_t k = 0; k < before.size(); ++k) {
    SCOPED_TRACE(before[k].name);
    // Two pages stand for what does not grow, such as padding.
    const double memory = (peak_bytes(after[k]) + 8192) / (peak_bytes(before[k]) + 8192) / growth;
    if (before[k].builds) {
      EXPECT_LT(memory, 1.25);
    }
    // Caches and a busy machine move the times, but a square law would give 10 on every try.
    constexpr double most = 5;
    double time = inf;
    for (int attempt = 0; attempt < 8 && time >= most; ++attempt)
      time = least_seconds(after[k]) / least_seconds(before[k]) / growth;
    EXPECT_LT(time, most);
    testing::Test::RecordProperty(detail::join("call", k),
                                  detail::join(before[k].name, ": time ", std::lround(10 * time),
                                               ", memory ", std::lround(10 * memory)));
  }
}

constexpr bool has_gpu = !detail::is_cpu<DefaultExec>;

TEST(Growth, IsLinearOnAMesh) {
  expect_linear_growth(stencil(has_gpu ? 60 : 12), stencil(has_gpu ? 130 : 26));
}

TEST(Growth, IsLinearOnAChainWithAFullRow) {
  constexpr std::int64_t rows = has_gpu ? 50'000 : 4000;
  expect_linear_growth(chain_with_a_full_row(rows), chain_with_a_full_row(10 * rows));
}

}  // namespace
}  // namespace spalier::test
