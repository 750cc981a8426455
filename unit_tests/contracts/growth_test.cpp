// Ten times the entries cost no call much more than ten times the work and the memory, and a larger
// shape with the same entries costs no more.
#include "every_call.hpp"
#include "ledger.hpp"
#include "support/expect_error.hpp"
#include "work.hpp"

#include <spalier/convert.hpp>
#include <spalier/copy_to.hpp>
#include <spalier/norms.hpp>
#include <spalier/preconditioner.hpp>
#include <spalier/prepare.hpp>
#include <spalier/select.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmspv.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test {
namespace {

constexpr bool has_gpu = !detail::is_cpu<DefaultExec>;

double peak_bytes(const std::function<void()>& call) {
  empty_the_workspace(DefaultExec());
  const Ledger ledger;
  call();
  // Two pages stand for what does not grow, such as padding.
  return static_cast<double>(ledger.peak_bytes()) + 8192;
}

/// The work's ratio goes to the report of --gtest_output.
void expect_growth(const std::string& name, const std::function<void()>& small,
                   const std::function<void()>& large, double growth, bool of_memory = true) {
  const double memory = peak_bytes(large) / peak_bytes(small) / growth;
  if (of_memory) {
    EXPECT_LT(memory, 1.25) << name;
  }
  const double work = work_of(large) / work_of(small) / growth;
  EXPECT_LT(work, most_work_per_entry) << name;
  static int number = 0;
  testing::Test::RecordProperty(detail::join("call", number++),
                                detail::join(name, ": ", std::lround(100 * work), "%"));
}

void expect_every_call_to_be_linear(const HostMatrix& small, const HostMatrix& large) {
  const double growth =
      static_cast<double>(large.indices.size()) / static_cast<double>(small.indices.size());
  const std::vector<NamedCall> before = every_call({}, small);
  const std::vector<NamedCall> after = every_call({}, large);
  for (std::size_t k = 0; k < before.size(); ++k)
    expect_growth(before[k].name, before[k].run, after[k].run, growth, before[k].builds);
}

/// Finds the diagonal of a full matrix the slow way.
std::int64_t visit_every_pair(std::int64_t order) {
  using Pairs = Kokkos::RangePolicy<DefaultExec, Kokkos::IndexType<std::int64_t>>;
  std::int64_t found = 0;
  Kokkos::parallel_reduce(
      Pairs(0, order * order),
      KOKKOS_LAMBDA(std::int64_t pair, std::int64_t & sum) {
        sum += pair / order == pair % order ? 1 : 0;
      },
      found);
  return found;
}

TEST(Growth, TheMeasureTellsQuadraticWork) {
  const auto work = [](std::int64_t order) {
    return work_of([=] { EXPECT_EQ(visit_every_pair(order), order); });
  };
  constexpr std::int64_t order = has_gpu ? 10'000 : 100;
  EXPECT_GT(work(10 * order) / work(order) / 10, 2 * most_work_per_entry);
}

TEST(Growth, IsLinearOnAMesh) {
  expect_every_call_to_be_linear(stencil(has_gpu ? 60 : 12), stencil(has_gpu ? 130 : 26));
}

TEST(Growth, IsLinearOnAChainWithAFullRow) {
  constexpr std::int64_t n = has_gpu ? 50'000 : 3000;
  expect_every_call_to_be_linear(chain_with_a_full_row(n), chain_with_a_full_row(10 * n));
  expect_every_call_to_be_linear(chain_with_a_full_row(n, n / 2),
                                 chain_with_a_full_row(10 * n, 5 * n));
}

TEST(Growth, AMaskedProductIsLinearWhereverTheHubIs) {
  const DefaultExec exec;
  for (const char* algorithm : {"", "row-groups"}) {
    for (const int halves : {0, 1, 2}) {
      const auto count_triangles = [&](std::int64_t n) {
        const auto l =
            to_csr(exec, lower(on_device(star(n, (n - 1) * halves / 2)), Diagonal::none));
        return [=, c = copy_to(exec, exec, l)] {
          spgemm_masked(exec, 1, l, l, 0, c, with_algorithm(algorithm));
        };
      };
      expect_growth(detail::join("masked ", algorithm, ", hub ", halves), count_triangles(30'000),
                    count_triangles(300'000), 10);
    }
  }
}

TEST(Growth, AFactorisationIsLinearWhereverTheHubIs) {
  constexpr std::int64_t n = has_gpu ? 20'000 : 2000;
  for (const char* algorithm : {"", "polled"}) {
    for (const int halves : {0, 1, 2}) {
      const auto factor = [&](std::int64_t rows) {
        return [=, a = on_device(star(rows, (rows - 1) * halves / 2))] {
          const double shift = static_cast<double>(rows);
          prepare(DefaultExec(), a, Ilu{0, Ordering::natural, shift}, with_algorithm(algorithm));
          prepare(DefaultExec(), a, Ic{0, Ordering::natural, shift}, with_algorithm(algorithm));
        };
      };
      expect_growth(detail::join("factors ", algorithm, ", hub ", halves), factor(n),
                    factor(10 * n), 10);
    }
  }
}

TEST(Growth, ASquareThatCannotBeCountedIsRefusedInLinearTime) {
  const auto refusal = [](std::int64_t n) {
    return [a = on_device(star(n, 0))] {
      EXPECT_TRUE(
          throws(ErrorCode::overflow, "entries or more", [&] { spgemm(DefaultExec(), 1, a, a); }));
    };
  };
  expect_growth("arrow", refusal(100'000), refusal(1'000'000), 10);
}

TEST(Growth, AHubThatIsChosenManyTimesIsSearchedOnce) {
  const auto choose = [](std::int64_t n) {
    return [a = on_device(star(n, 0)), rows = Vector<int>("rows", n), cols = to_device<int>({5})] {
      EXPECT_EQ(submatrix(DefaultExec(), a, rows, cols).nnz(), a.rows());
    };
  };
  constexpr std::int64_t n = has_gpu ? 100'000 : 5000;
  expect_growth("repeated hub", choose(n), choose(10 * n), 10);
}

/// A thousand entries, spread over the diagonal.
CooMatrix<double> hypersparse(int order) {
  std::vector<int> places(1000);
  for (int k = 0; k < 1000; ++k) places[k] = order / 1000 * k;
  const auto indices = to_device(places);
  return {order, order, indices, indices, to_device(std::vector<double>(1000, 2))};
}

TEST(Growth, AHypersparseMatrixCostsWhatItsEntriesNeed) {
  const DefaultExec exec;
  Options reproducible;
  reproducible.reproducible = true;
  const auto calls = [&](int order) -> std::vector<std::pair<const char*, std::function<void()>>> {
    const auto a = hypersparse(order);
    const Vector<double> x("x", order);
    const Vector<double> y("y", order);
    const auto p = std::make_shared<PreparedMatrix<double>>(prepare(exec, a));
    const SparseVector v(order, a.row_indices(), a.values());
    return {{"spmv", [=] { spmv(exec, 2, a, x, 1, y); }},
            {"spmv, transposed", [=] { spmv(exec, 2, transposed(a), x, 1, y); }},
            {"spmv, reproducible", [=] { spmv(exec, 2, a, x, 1, y, reproducible); }},
            {"spmv, prepared", [=] { spmv(exec, 2, *p, x, 1, y); }},
            {"prepare", [=] { prepare(exec, a); }},
            {"to_coo", [=] { to_coo(exec, transposed(a)); }},
            {"frobenius_norm", [=] { frobenius_norm(exec, a); }},
            {"submatrix", [=] { submatrix(exec, a, a.row_indices(), a.col_indices()); }},
            {"spmspv", [=] { spmspv(exec, 2, a, v); }}};
  };
  const auto before = calls(1'000'000);
  const auto after = calls(10'000'000);
  for (std::size_t k = 0; k < before.size(); ++k)
    expect_growth(before[k].first, before[k].second, after[k].second, 1);
}

}  // namespace
}  // namespace spalier::test
