// An incomplete factorisation and its application, as each library is asked for them.
#pragma once

#include "driver/contender.hpp"

#include <spalier/convert.hpp>
#include <spalier/ops/smooth/recipe.hpp>

namespace spalier::bench {

/// x = M⁻¹ b, with everything on the device. A peer gets A completed, shifted and in the order of
/// elimination, so of the recipe it reads only the kind and the fill.
template <class Value>
struct Factoring {
  CsrMatrix<Value> a;
  detail::smooth::Recipe recipe;
  Kokkos::View<Value*> b;
  Kokkos::View<Value*> x;
  std::int64_t entries = 0;  ///< of L and U together, for a peer that must be told

  bool is_cholesky() const { return recipe.kind == detail::smooth::Recipe::Kind::ic; }
};

/// --fill, --block and --shift.
std::vector<Option> factor_options();
detail::smooth::Recipe factor_recipe(const Arguments& arguments, bool is_cholesky, bool colored);

/// Returns call(A), with A in the format that was asked for.
template <class Matrix, class Call>
auto in_blocks_if_asked(const Matrix& a, const Arguments& arguments, const Call& call) {
  return arguments.block > 1 ? call(to_bsr(Exec(), a, {arguments.block, arguments.block}))
                             : call(a);
}

/// What Spalier's symbolic phase has found.
struct FactorPattern {
  std::vector<int> order;  ///< the rows in the order of elimination
  std::int64_t entries;
};

/// These two give Spalier BSR if there is a --block.
template <class Value>
FactorPattern pattern_of_spalier(const Factoring<Value>& task, const Arguments& arguments);
template <class Value>
void add_spalier(const Factoring<Value>& task, const Arguments& arguments,
                 std::vector<Contender>& contenders);

/// Each adds the contenders of one library, and is defined only if that library was found. ILU of a
/// Hermitian matrix is the same M as IC, so it stands in where a library has no IC.
void add_cusparse(const Factoring<double>& task, std::vector<Contender>& contenders);
void add_kokkos_kernels(const Factoring<double>& task, std::vector<Contender>& contenders);
void add_mkl(const Factoring<double>& task, std::vector<Contender>& contenders);

inline std::vector<Contender> factors_of_peers([[maybe_unused]] const Factoring<double>& task) {
  std::vector<Contender> all;
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(task, all);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(task, all);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) add_kokkos_kernels(task, all);
  return all;
}

/// Sets up a peer's solves with the factors that `numeric` has written. Its update is `numeric`
/// alone, which spares the peer handing new values to its solves.
inline Runner with_both_solves(const std::string& name, const std::function<void()>& numeric,
                               double bytes, const Contender& lower, const Contender& upper) {
  const Runner first = lower.set_up();
  const Runner second = upper.set_up();
  const auto run = [first, second] {
    first.run();
    second.run();
  };
  return {run, first.detail.empty() ? name : name + " and " + first.detail,
          bytes > 0 ? bytes + first.bytes + second.bytes : 0, numeric};
}

}  // namespace spalier::bench
