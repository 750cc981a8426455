// assemble_symbolic and assemble_numeric: to_csr once for the pattern, and many times for the
// values.
#pragma once

#include <spalier/convert.hpp>
#include <spalier/ops/convert/assembly.hpp>
#include <spalier/runtime/handle.hpp>

namespace spalier {

/// The result of `assemble_symbolic`: the pattern of a CSR matrix, and the place in it of each of
/// the source's values. It is move-only, and like a View it must be gone before Kokkos::finalize.
template <class Value, class Index = int, class Offset = Index,
          class ExecSpace = Kokkos::DefaultExecutionSpace>
class AssemblyPlan
    : public detail::Handle<const detail::convert::AssemblyState<
          ExecSpace, CsrMatrix<Value, Index, Offset, typename ExecSpace::memory_space>>> {
  using Memory = typename ExecSpace::memory_space;

 public:
  using Result = CsrMatrix<Value, Index, Offset, Memory>;

  /// An empty plan, which throws `invalid_value` when it is used.
  AssemblyPlan() = default;

  /// For each of the source's values (column by column for ELL), its position among the result's
  /// values, from 0. It is -1 for an entry with the index -1, for a spare slot, and for an entry
  /// that a triangle leaves out. Does not wait.
  Kokkos::View<const std::int64_t*, Memory> positions() const {
    return this->state(detail::Call("positions")).map.positions;
  }

  /// A sorted matrix with new values, all zero. It shares the plan's offsets and indices, which
  /// have the base that `assemble_symbolic` was asked for, and it may outlive the plan. Throws
  /// `out_of_memory`. Waits.
  Result make_result(const ExecSpace& exec) const {
    Options options;
    if (!this->empty()) options.base = this->held_state()->result.base;
    return make_result(exec, options);
  }

  /// The form above, with the base of `options`. For another base than the plan's, it copies the
  /// pattern, and throws `overflow` if the last offset then does not fit its type.
  Result make_result(const ExecSpace& exec, const Options& options) const {
    const detail::Call call("make_result", options);
    return this->state(call).result.make_result(call, exec, options.base);
  }

 private:
  friend struct detail::HandleAccess;
  explicit AssemblyPlan(typename AssemblyPlan::Slot slot) : AssemblyPlan::Handle(std::move(slot)) {}
};

namespace detail {

template <class Exec, class Index, class M, class C>
constexpr bool is_numeric_call() {
  if constexpr (is_matrix_for<Exec, M>() && is_matrix_for<Exec, C>()) {
    return format_of<C> == Format::csr && !std::is_const_v<typename C::value_type> &&
           can_hold<ValueOf<C>, ValueOf<M>> && sizeof(IndexOf<M>) == sizeof(Index) &&
           sizeof(IndexOf<C>) == sizeof(Index);
  } else {
    return false;
  }
}

}  // namespace detail

/// Plans to_csr(exec, M) for a sparse M of any format, with any adaptors but `symmetric` and
/// `hermitian`, which would give a value two positions: typically COO that lists
/// each element's contributions. Only M's pattern is read, and the plan keeps nothing of M. Index
/// and Offset are as for to_csr. An entry of COO whose row or column is -1, in either base, is
/// skipped, and its value counts for nothing.
///
/// Throws as to_csr does. Waits.
template <class Index = void, class Offset = void, class Exec, class M>
auto assemble_symbolic(const Exec& exec, const M& matrix, const Options& options = {}) {
  constexpr bool is_sparse =
      detail::is_matrix_for<Exec, detail::Unwrapped<M>>() && !detail::is_mirrored<M>;
  static_assert(is_sparse,
                "spalier::assemble_symbolic takes an execution space instance and a sparse matrix "
                "in memory that it can access; assemble a triangle, and make the result symmetric");
  if constexpr (is_sparse) {
    if constexpr (detail::accepts_conversion<Exec, M, Index, Offset>()) {
      using Types = detail::ConversionCall<Exec, M, Index, Offset>;
      using Plan =
          AssemblyPlan<typename Types::Value, typename Types::Index, typename Types::Offset, Exec>;
      return detail::HandleAccess::holding<Plan>(
          detail::convert::AssemblyState<Exec, typename Plan::Result>::make(
              exec, detail::as_ref(detail::stored(detail::whole_of(matrix))),
              detail::adaptors_of(matrix), options));
    }
  }
}

/// Overwrites C's values with those of to_csr(exec, M), bit for bit. M is stored and adapted like
/// the plan's source, and C has the pattern of plan.make_result(exec). It allocates nothing.
///
/// Before it writes, it throws `invalid_size`; `invalid_pattern` if either pattern differs;
/// `invalid_value` if the plan is empty or C's values share memory with M; and `overflow` if a
/// finite value or sum would not stay finite. Waits.
template <class Exec, class Value, class Index, class Offset, class M, class Result>
void assemble_numeric(const Exec& exec, const AssemblyPlan<Value, Index, Offset, Exec>& plan,
                      const M& matrix, const Result& C, const Options& options = {}) {
  constexpr bool accepted = detail::is_numeric_call<Exec, Index, detail::Unwrapped<M>, Result>();
  static_assert(accepted,
                "spalier::assemble_numeric takes a sparse matrix, and a CsrMatrix whose values are "
                "not const and can hold its values, both with the plan's index width and in memory "
                "that the instance can access; cast changes the width");
  if constexpr (accepted) {
    const detail::Call call("assemble_numeric", options);
    const auto& state = detail::HandleAccess::state(call, plan);
    detail::convert::Assembly<Exec, detail::ValueOf<Result>, detail::SignedIndex<Index>>::numeric(
        call, exec, state.map, state.result.pattern,
        detail::as_ref(detail::stored(detail::whole_of(matrix))), detail::adaptors_of(matrix),
        detail::as_ref(C), C.values().data(), options);
  }
}

}  // namespace spalier
