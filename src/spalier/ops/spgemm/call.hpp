// From the typed arguments of spgemm and spadd to SpgemmOperands, and from the result back to
// types.
#pragma once

#include <spalier/ops/spgemm/checks.hpp>
#include <spalier/ops/spgemm/numeric.hpp>

namespace spalier::detail::spgemm {

template <class T, class... Others>
struct WidestOf {
  using type = T;
};

template <class T, class U, class... Others>
struct WidestOf<T, U, Others...>
    : WidestOf<std::conditional_t<(sizeof(U) > sizeof(T)), U, T>, Others...> {};

/// The type that all have, or else that of their sums.
template <class T, class... Others>
struct CommonValue {
  using type = std::conditional_t<(std::is_same_v<T, Others> && ...), T, SumOf<T, Others...>>;
};

/// The types of a new matrix. Index and Offset are void unless the call names them.
template <class Exec, class WantedIndex, class WantedOffset, class A, class B, class... D>
struct SpgemmResult {
  using Value = typename CommonValue<ValueOf<Unwrapped<A>>, ValueOf<Unwrapped<B>>,
                                     ValueOf<Unwrapped<D>>...>::type;
  using Sum = SumOf<Value>;
  using Index = OrElse<WantedIndex, typename Unwrapped<A>::index_type>;
  using Offset =
      OrElse<WantedOffset, typename WidestOf<typename Unwrapped<A>::offset_type,
                                             typename Unwrapped<B>::offset_type,
                                             typename Unwrapped<D>::offset_type...>::type>;
  static_assert(
      is_index<Index> && is_index<Offset> && sizeof(Index) == sizeof(IndexOf<Unwrapped<A>>),
      "spalier: a result's Index and Offset must be integers of 32 or 64 bits, and Index as "
      "wide as the operands'; cast changes the width");

  static constexpr bool by_columns =
      std::is_same_v<A, Unwrapped<A>> && std::is_same_v<B, Unwrapped<B>> &&
      format_of<Unwrapped<A>> == Format::csc && format_of<Unwrapped<B>> == Format::csc;
  using Memory = typename Exec::memory_space;
  using Matrix = std::conditional_t<by_columns, CscMatrix<Value, Index, Offset, Memory>,
                                    CsrMatrix<Value, Index, Offset, Memory>>;
};

/// Adds A, B and D, if there is one.
template <class AnyOperands, class... Matrices>
void add_terms(AnyOperands& operands, const Matrices&... matrices) {
  constexpr const char* letters[] = {"A", "B", "D"};
  (operands.add(letters[operands.terms.size()], matrices), ...);
}

template <class Exec, class Sum, class Alpha, class Beta, class A, class... Others>
auto operands_of(const Call& call, SpgemmShape::Kind kind, bool by_columns, const Alpha& alpha,
                 const Beta& beta, const A& a, const Others&... others) {
  SpgemmOperands<Exec, Sum, IndexOf<Unwrapped<A>>> operands{{{kind, {}, by_columns}},
                                                            as_scalar<Sum>(call, "alpha", alpha),
                                                            as_scalar<Sum>(call, "beta", beta)};
  add_terms(operands, a, others...);
  return operands;
}

/// The sums themselves, or a copy in which each is rounded to Value. Waits.
template <class Value, class Exec, class Sum, class Memory>
Kokkos::View<Value*, Memory> rounded_values([[maybe_unused]] const Exec& exec,
                                            const Kokkos::View<Sum*, Memory>& sums) {
  if constexpr (std::is_same_v<Value, Sum>) {
    return sums;
  } else {
    const std::int64_t count = extent_of(sums);
    auto values = allocate_view<Value>("spalier::values", exec, count);
    sum_repeats(exec, ValueSource<Sum>({sums.data(), count, 1}, {}, /*conjugated=*/false), {},
                count, values.data());
    fence(exec, "spalier::round");
    return values;
  }
}

/// Describes C as an output. Values of another type than Sum pass through a copy, and so are
/// rounded once.
template <class Sum, class Exec, class C>
SpgemmOutput<Sum, IndexOf<C>> as_spgemm_output(const Exec& exec, const C& c) {
  using Value = ValueOf<C>;
  const auto update = [&exec, all = c.values().data()](std::int64_t first, std::int64_t count,
                                                       const std::function<void(Sum*)>& write) {
    Value* const values = all + first;
    if constexpr (std::is_same_v<Value, Sum>) {
      static_cast<void>(exec), static_cast<void>(count);
      write(values);
    } else {
      const auto sums = allocate<Sum>("spalier::spgemm::wide_values", exec, count);
      sum_repeats(exec, ValueSource<Value>({values, count, 1}, {}, /*conjugated=*/false), {}, count,
                  sums.data());
      write(sums.data());
      sum_repeats(exec, ValueSource<Sum>({sums.data(), count, 1}, {}, /*conjugated=*/false), {},
                  count, values);
      fence(exec, "spalier::round");
    }
  };
  const auto ref = as_ref(c);
  return {ref, ref.value_array().footprint(), update};
}

template <class Index, class Offset, class Exec, class Alpha, class Beta, class... Matrices>
auto build_result(const char* name, SpgemmShape::Kind kind, const Exec& exec, const Alpha& alpha,
                  const Beta& beta, const Options& options, const Matrices&... matrices) {
  if constexpr (accepts_spgemm_operands<Exec, Matrices...>()) {
    using Result = SpgemmResult<Exec, Index, Offset, Matrices...>;
    using Sum = typename Result::Sum;
    if constexpr (accepts_spgemm_scalars<Exec, Sum, Alpha, Beta>()) {
      const Call call(name, options);
      const auto operands =
          operands_of<Exec, Sum>(call, kind, Result::by_columns, alpha, beta, matrices...);
      CsrViews<Sum, typename Result::Index, typename Result::Offset, typename Result::Memory> views;
      SpgemmNumeric<Exec, Sum, SignedIndex<typename Result::Index>>::build(
          call, exec, operands, views.target(exec, options.base), options);
      return typename Result::Matrix(operands.rows(), operands.cols(), views.offsets, views.indices,
                                     rounded_values<typename Result::Value>(exec, views.values),
                                     options.base, Order::sorted);
    }
  }
}

}  // namespace spalier::detail::spgemm
