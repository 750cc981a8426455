// Every method and algorithm against the sequential reference.
#include "harness.hpp"
#include "support/expect_error.hpp"
#include "support/random_patterns.hpp"

#include <numeric>

namespace spalier::test::smooth_tests {
namespace {

class SmootherSweep : public Smoothers {
 protected:
  static std::vector<AnyMethod> one_of_each() {
    return {Chebyshev{3}, GaussSeidel{2}, GaussSeidel{2, Sweep::symmetric, 1, Ordering::colored}};
  }

  /// Prepares the pattern, and checks some calls before and after an update.
  void expect_reference_on(Source source, const AnyMethod& method, const Method& how, int calls) {
    SCOPED_TRACE(testing::Message() << method << "; " << how);
    source.stored = with_dominant_values(source.stored, 1);
    const HostMatrix a = source.matrix();
    if (a.rows > a.cols) {
      EXPECT_TRUE(throws(ErrorCode::invalid_size, "as many columns",
                         [&] { harness().load(source, method, how); }));
      return;
    }
    if (const std::int64_t row = first_singular_row(a); row >= 0) {
      EXPECT_TRUE(throws(
          ErrorCode::singular, "diagonal", [&] { harness().load(source, method, how); }, row));
      return;
    }
    const auto subject = harness().load(source, method, how);
    for (int call = 0; call < calls; ++call) {
      if (call == 1) {
        source.stored = with_dominant_values(source.stored, 2);
        subject->set_values(source.stored.values, dice_.toss());
      }
      expect_reference(*subject, reference_of(*subject, source, method),
                       random_form(a.cols - a.rows));
    }
  }
};

LABELLED_TEST_P(SmootherSweep, RandomCallsAgreeWithTheReference, "random") {
  for_each_seed(dice_, [&] {
    const std::int64_t rows = 1 + border_size(dice_, 300);
    const HostMatrix pattern = with_diagonal(
        random_pattern(dice_, rows, rows + (dice_.below(3) == 0 ? dice_.below(40) : 0), 3000));
    Source source = random_source(dice_, pattern);
    // Ghosts survive only a few adaptors.
    if (pattern.cols > rows && dice_.below(4) > 0) source.adaptation = {};
    const AnyMethod method = random_method();
    expect_reference_on(source, method, dice_.among(algorithms_of(method)), 3);
  });
}

TEST_P(SmootherSweep, EveryFormOfACallAgreesWithTheReference) {
  std::vector<AnyMethod> methods{Jacobi{1, 0.75}, Jacobi{2, 1, true}, Chebyshev{1}, Chebyshev{2},
                                 Chebyshev{5}};
  for (const Ordering ordering : {Ordering::natural, Ordering::colored}) {
    for (const Sweep direction : {Sweep::forward, Sweep::backward, Sweep::symmetric}) {
      methods.emplace_back(GaussSeidel{1, direction, 1, ordering});
      methods.emplace_back(GaussSeidel{2, direction, 1.25, ordering});
    }
    methods.emplace_back(GaussSeidel{3, Sweep::symmetric, 1, ordering});
  }
  for (const std::int64_t ghosts : {0, 3}) {
    const HostMatrix pattern = from_rows(12, 12 + ghosts, [&](std::int64_t row) {
      return Integers{row, (5 * row + 2) % (12 + ghosts), (row + 11) % 12, 11 + ghosts};
    });
    const Source source{with_dominant_values(csr(pattern), 1)};
    for (const AnyMethod& method : methods) {
      SCOPED_TRACE(method);
      const auto subject = harness().load(source, method, {});
      const Reference reference = reference_of(*subject, source, method);
      for (const Op op : {Op::normal, Op::adjoint}) {
        expect_reference(*subject, reference,
                         {true, Residual::none, op, 1, DenseLayout::columns, true, true});
        if (flips(op) && ghosts > 0) continue;
        for (const Residual residual : {Residual::none, Residual::apart, Residual::in_b}) {
          expect_reference(*subject, reference, {false, residual, op});
          expect_reference(*subject, reference, {true, residual, op});
        }
      }
    }
  }
}

LABELLED_TEST_P(SmootherSweep, EveryAlgorithmTakesStencilsHubsAndManyColours, "threads lengthy") {
  const HostMatrix full = from_rows(70, 70, [](std::int64_t /*row*/) {
    Integers columns(70);
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  });
  for (const HostMatrix& pattern :
       {stencil(9), stencil(4, 3), star(3000, 1100), with_diagonal(skewed(600)), full}) {
    for (const AnyMethod& method : one_of_each()) {
      for (const Method& how : algorithms_of(method))
        expect_reference_on({csr(pattern)}, method, how, 2);
    }
  }
}

TEST_P(SmootherSweep, EveryAlgorithmTakesAMirroredStencil) {
  for (const HostMatrix& pattern : {stencil(6), stencil(3, 3)}) {
    for (const AnyMethod& method : one_of_each()) {
      for (const Method& how : algorithms_of(method)) {
        const Adaptation whole{Op::normal,
                               {{dice_.toss(), Diagonal::stored}},
                               dice_.among<Mirror>({Mirror::symmetric, Mirror::hermitian})};
        expect_reference_on({csr(pattern), Base::zero, whole}, method, how, 2);
      }
    }
  }
}

LABELLED_TEST_P(SmootherSweep, ColumnsMayLieOnTheBorderOf16Bits, "lengthy") {
  for (const std::int64_t reach : {32767, 32768}) {
    const HostMatrix pattern = from_rows(reach + 9, reach + 9, [&](std::int64_t row) {
      return row < 9        ? Integers{row, row + reach}
             : row >= reach ? Integers{row - reach, row}
                            : Integers{row};
    });
    expect_reference_on({csr(pattern)}, one_of_each()[2], {}, 1);
  }
}

TEST_P(SmootherSweep, AFewRowsMayHaveVeryManyGhosts) {
  const HostMatrix pattern = from_rows(3, 9000, [](std::int64_t row) {
    return Integers{0, 1, 2, 8999 - row};
  });
  const Source source{with_dominant_values(csr(pattern), 1)};
  for (const AnyMethod& method : one_of_each()) {
    const auto subject = harness().load(source, method, {});
    expect_reference(*subject, reference_of(*subject, source, method), {false, Residual::apart});
    expect_reference(*subject, reference_of(*subject, source, method),
                     {true, Residual::none, Op::transposed});
  }
}

TEST_P(SmootherSweep, TheTransposedMethodIsTheTransposeOfTheMethod) {
  constexpr std::int64_t n = 9;
  Numbers identity(n * n);
  for (std::int64_t i = 0; i < n; ++i) identity[i * n + i] = 1;
  const HostMatrix pattern = from_rows(n, n, [](std::int64_t row) {
    return Integers{row, (row + 1) % n, 4 * row % n};
  });
  for (int turn = 0; turn < 12; ++turn) {
    const AnyMethod method = random_method();
    const auto subject = harness().load({with_dominant_values(csr(pattern), turn)}, method, {});
    const auto inverse = [&](Op op) {
      return subject
          ->apply({true, Residual::none, op, n, DenseLayout::rows, false}, identity, identity)
          .x;
    };
    const Numbers plain = inverse(Op::normal);
    Numbers expected(n * n);
    for (std::int64_t k = 0; k < n * n; ++k) expected[k] = std::conj(plain[k % n * n + k / n]);
    EXPECT_TRUE(are_close(inverse(Op::adjoint), expected)) << method;
  }
}

LABELLED_TEST_P(SmootherSweep, EveryRunGivesTheSameBits, "threads lengthy") {
  const Source source{with_dominant_values(csr(with_diagonal(skewed(6000))), 1)};
  const Numbers b = whole_numbers(source.stored.rows, harness().complex_vectors, 1);
  const Numbers x = whole_numbers(source.stored.cols, harness().complex_vectors, 2);
  for (const AnyMethod& method : one_of_each()) {
    const Form form{false, Residual::apart};
    const Smoothed first = harness().load(source, method, {})->apply(form, b, x);
    const auto again = harness().load(source, method, {});
    for (int run = 0; run < 5; ++run) {
      const Smoothed later = again->apply(form, b, x);
      ASSERT_TRUE(later.x == first.x && later.r == first.r) << method;
    }
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(SmootherSweep);

}  // namespace
}  // namespace spalier::test::smooth_tests
