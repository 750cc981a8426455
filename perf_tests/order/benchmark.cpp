// Colouring and reverse Cuthill-McKee. Under the table stands what each has reached: the number of
// colours, or the bandwidth.
#include "driver/index_types.hpp"
#include "driver/operands.hpp"
#include "driver/trial.hpp"
#include "order/operands.hpp"

#include <spalier/order.hpp>

#include <set>

namespace spalier::bench {
namespace {

/// Throws unless neighbours differ.
std::string judge_colors(const Pattern& a, const std::vector<int>& colors) {
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.indices[k] != row && colors.at(a.indices[k]) == colors.at(row))
        throw std::runtime_error(detail::join("wrong result in row ", row));
    }
  }
  return detail::join(std::set<int>(colors.begin(), colors.end()).size(), " colours");
}

/// Throws unless it is a permutation.
std::string judge_permutation(const Pattern& a, const std::vector<int>& permutation) {
  std::vector<int> places(a.rows, -1);
  for (int k = 0; k < a.rows; ++k) places.at(permutation.at(k)) = k;
  int before = 0;
  int after = 0;
  for (int row = 0; row < a.rows; ++row) {
    if (places[row] < 0) throw std::runtime_error(detail::join("wrong result: no row ", row));
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      before = std::max(before, std::abs(row - a.indices[k]));
      after = std::max(after, std::abs(places[row] - places[a.indices[k]]));
    }
  }
  return detail::join("the bandwidth goes from ", before, " to ", after);
}

template <class Value, class Index>
OrderCall native_order(const CsrMatrix<Value, Index>& a, bool colors) {
  const auto found = std::make_shared<Kokkos::View<Index*>>();
  const auto run = [=] {
    *found = {};
    *found = colors ? Kokkos::View<Index*>(graph_color(Exec(), a).colors())
                    : Kokkos::View<Index*>(rcm(Exec(), a));
  };
  return {run, [=] { return to_host(cast_indices<int>(*found)); }};
}

template <class Value>
Result benchmark_order(const Trial& trial) {
  trial.need_square();
  const Pattern& pattern = trial.pattern;
  const bool colors = trial.one.op == "color";
  const CsrMatrix<Value> a = to_device(pattern, std::vector<Value>(pattern.nnz()));

  std::vector<Contender> contenders;
  std::map<std::string, std::string> verdicts;
  const auto add = [&](const std::string& library, const OrderCall& call) {
    const auto run_for_check = [&, library, call] {
      call.run();
      verdicts[library] = (colors ? judge_colors : judge_permutation)(pattern, call.result());
    };
    contenders.push_back(
        {library, "plain", [=] { return Runner{call.run, "", 0, {}, {}, run_for_check}; }});
  };
  add("native", with_index_type<Value>(trial.arguments, [&](auto index) {
        return native_order(with_indices<decltype(index)>(a), colors);
      }));
  if constexpr (has_peers<Value> && SPALIER_BENCH_KOKKOS_KERNELS != 0) {
    if (colors && has_symmetric_pattern(pattern))
      add("kokkos-kernels", color_with_kokkos_kernels(a.offsets(), a.indices()));
  }

  Result result =
      trial.run(sizeof(Value), contenders, [](const std::function<void()>& run) { run(); });
  result.shows_plain_details = true;
  for (Measurement& m : result.measurements) m.detail = verdicts[m.library];
  result.floor_bytes = (result.nnz + 2 * result.rows + 1) * result.index_bytes;
  return result;
}

Operation order_operation() {
  Operation operation;
  operation.name = "order";
  operation.summary = "Times colouring and reverse Cuthill-McKee.";
  operation.options = {op_option("The calls to time.", "all", {"color", "rcm"})};
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_order<Value>;
  SPALIER_BENCH_ORDER_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration order_registration(order_operation);

}  // namespace
}  // namespace spalier::bench
