// Checks the rows and columns that a caller chooses, and copies their entries with a lane for each.
#pragma once

#include <spalier/kernels/check/index_list.hpp>
#include <spalier/ops/entrywise/call.hpp>
#include <spalier/ops/entrywise/submatrix_pattern.hpp>

namespace spalier::detail::entrywise {

template <class T>
inline constexpr bool is_range = false;
template <class First, class Last>
inline constexpr bool is_range<Kokkos::pair<First, Last>> =
    std::is_integral_v<First>&& std::is_integral_v<Last>;
template <class First, class Last>
inline constexpr bool is_range<std::pair<First, Last>> = is_range<Kokkos::pair<First, Last>>;

template <class T>
inline constexpr bool is_all = std::is_same_v<T, std::decay_t<decltype(Kokkos::ALL)>>;

template <class Exec, class T>
inline constexpr bool is_choice_for = is_all<T> || is_range<T> || is_index_list_for<Exec, T>();

/// A Choice, with the copy of the list that it points to.
template <class Index>
struct CheckedChoice : Choice<Index> {
  Array<Index> copy = {};
};

/// Throws `invalid_size` for a range, and `invalid_pattern` for a list, that leaves [0, size).
template <class Index, class Exec, class T>
CheckedChoice<Index> checked_choice([[maybe_unused]] const Call& call,
                                    [[maybe_unused]] const Exec& exec,
                                    [[maybe_unused]] const char* name,
                                    [[maybe_unused]] const T& chosen, std::int64_t size) {
  if constexpr (is_all<T>) {
    return {{0, size}};
  } else if constexpr (is_range<T>) {
    const SlotRange range{static_cast<std::int64_t>(chosen.first),
                          static_cast<std::int64_t>(chosen.second)};
    if (!range.is_within(size)) {
      call.fail(ErrorCode::invalid_size, name, " is the range [", chosen.first, ", ", chosen.second,
                "), which ",
                range.begin > range.end ? "ends before it begins"
                                        : join("is not within [0, ", size, ")"));
    }
    return {{range.begin, range.size()}};
  } else {
    const Array<Index> copy =
        checked_copy<Index>(call, exec, name, as_list(call, name, chosen), size);
    return {{0, copy.size(), copy.data()}, copy};
  }
}

template <class Value, class Index>
struct CopyStretches {
  CsrPattern<Index> listed;
  Positions origins;
  const Value* from;
  Positions offsets;
  const std::int64_t* firsts;
  Index shift;  ///< from a listed column to the result's index
  Index* indices;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    const std::int64_t source = firsts[row] + (entry - offsets[row]);
    indices[entry] = listed.column(source) + shift;
    values[entry] = from[origins.or_itself(source)];
  }
};

/// Result is the NewCsr to build. Waits.
template <class Result, class Exec, class Value, class Index>
auto take_submatrix(const MatrixCall<Exec, Value, Index>& c, const Exec& exec,
                    const Choice<Index>& rows, const Choice<Index>& cols, Base base) {
  Result result(c.call, exec, rows.size, cols.size, base);
  const auto source = c.sorted(exec, EmptyRows::may_be_left_out);
  const auto values = source.values(c.call, exec, c.a);
  const SubmatrixPattern<Exec, Index> found(
      c.call, exec, source, rows, cols,
      [&](std::int64_t entries) { result.check_count(entries, "entries or more"); });
  const CsrPattern<Index>& lines = found.stretches().lines();
  const CsrArrays<Value, Index> to = result.allocate(lines.nnz, [&](const auto& pattern) {
    for_each_light("spalier::submatrix::offsets", exec, lines.rows + 1,
                   CopyPositions{lines.offsets, pattern.offsets});
  });
  walk_rows("spalier::submatrix::copy", exec, lines,
            CopyStretches<Value, Index>{found.listed().pattern, found.listed().origins.reader(),
                                        values.data, lines.offsets, found.stretches().firsts(),
                                        static_cast<Index>(to.offsets.base - cols.first),
                                        to.indices, to.values});
  return result.finish();
}

}  // namespace spalier::detail::entrywise
