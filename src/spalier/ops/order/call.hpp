// Checks a call of graph_color or rcm, and runs it. Neither depends on the type of the values.
#pragma once

#include <spalier/ops/order/cpu/color.hpp>
#include <spalier/ops/order/cuthill_mckee.hpp>
#include <spalier/ops/order/gpu/color.hpp>
#include <spalier/ops/order/graph.hpp>
#include <spalier/runtime/native_only.hpp>
#include <spalier/runtime/replay.hpp>

namespace spalier::detail::order {

/// Stops compilation with one message if a type is wrong.
template <class Exec, class M>
constexpr bool accepts_graph() {
  constexpr bool accepted = is_matrix_for<Exec, Unwrapped<M>>();
  static_assert(
      accepted,
      "spalier::graph_color and rcm take an execution space instance, and a sparse matrix "
      "that is not prepared, in memory that it can access");
  return accepted;
}

/// Gives a result's array of so many indices.
template <class Index>
using AllocateIndices = std::function<Index*(std::int64_t)>;

/// An allocator that leaves the array in `view`.
template <class Exec, class View>
auto allocator_of(const char* label, const Exec& exec, View& view) {
  return [label, &exec, &view](std::int64_t count) {
    view = allocate_as<View>(label, exec, count);
    return as_signed(view.data());
  };
}

template <class Index>
struct ColoringArrays {
  AllocateIndices<Index> colors;
  AllocateIndices<Index> permutation;
  AllocateIndices<Index> offsets;
};

template <class Index>
struct CountColors {
  const Index* colors;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& count) const {
    count = max<std::int64_t>(count, colors[row] + 1);
  }
};

/// Each call waits.
template <class Exec, class Index>
struct Orders {
  static void color(const Exec& exec, const PatternRef<Index>& a, const Adaptors& adaptors,
                    const ColoringArrays<Index>& result, const Options& options);
  /// The same within another call, for a square matrix.
  static void color_unlogged(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                             const Adaptors& adaptors, const ColoringArrays<Index>& result);
  static void rcm(const Exec& exec, const PatternRef<Index>& a, const Adaptors& adaptors,
                  const AllocateIndices<Index>& permutation, const Options& options);

 private:
  /// `op` names the call in spalier-bench.
  static void check_and_log(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                            const Adaptors& adaptors, const Options& options, const char* op);
};

template <class Exec, class Index>
void Orders<Exec, Index>::check_and_log(const Call& call, const Exec& exec,
                                        const PatternRef<Index>& a, const Adaptors& adaptors,
                                        const Options& options, const char* op) {
  check_native_only(call, options);
  const std::int64_t rows = adaptors.rows_of(a);
  const std::int64_t cols = adaptors.cols_of(a);
  if (rows != cols)
    call.fail(ErrorCode::invalid_size, adaptors.op.name(), " is ", rows, " x ", cols,
              " (expected a square)");
  call.replay([&] {
    return named_command("order", save_matrix(call, exec, a, adaptors), join(" --op=", op));
  });
  call.trace([&] {
    return join(adaptors.op.name(), " with A ", a.describe_format(), " ", a.rows, " x ", a.cols,
                ", ", a.nnz, " entries; on ", Exec::name(), ": native");
  });
}

template <class Exec, class Index>
void Orders<Exec, Index>::color(const Exec& exec, const PatternRef<Index>& a,
                                const Adaptors& adaptors, const ColoringArrays<Index>& result,
                                const Options& options) {
  const Call call("graph_color", options);
  check_and_log(call, exec, a, adaptors, options, "color");
  color_unlogged(call, exec, a, adaptors, result);
}

template <class Exec, class Index>
void Orders<Exec, Index>::color_unlogged(const Call& call, const Exec& exec,
                                         const PatternRef<Index>& a, const Adaptors& adaptors,
                                         const ColoringArrays<Index>& result) {
  const auto graph = graph_of(call, exec, a, adaptors);
  const std::int64_t rows = graph.pattern().rows;
  Index* const colors = result.colors(rows);
  if constexpr (is_cpu<Exec>) {
    cpu_color(exec, graph.pattern(), colors);
  } else {
    gpu_color(exec, graph.pattern(), colors);
  }
  const std::int64_t count =
      max<std::int64_t>(0, reduce<Kokkos::Max, std::int64_t>("spalier::color::count", exec, rows,
                                                             CountColors<Index>{colors}));
  Index* const permutation = result.permutation(rows);
  Index* const offsets = result.offsets(count + 1);
  if constexpr (is_cpu<Exec>) {
    cpu_sort_by_color(exec, colors, rows, count, permutation, offsets);
  } else {
    const auto by_color =
        SortedSource<Exec, Index>::inverse_of(call, exec, colors, rows, count, EmptyRows::listed);
    copy_elements(exec, by_color.pattern().indices, permutation, rows);
    for_each("spalier::color::offsets", exec, count + 1,
             CopyPositions{by_color.pattern().offsets, {offsets, /*wide=*/sizeof(Index) == 8}});
    fence(exec, "spalier::graph_color");
  }
}

template <class Exec, class Index>
void Orders<Exec, Index>::rcm(const Exec& exec, const PatternRef<Index>& a,
                              const Adaptors& adaptors, const AllocateIndices<Index>& permutation,
                              const Options& options) {
  const Call call("rcm", options);
  check_and_log(call, exec, a, adaptors, options, "rcm");
  const auto source = graph_of(call, exec, a, adaptors);
  CsrPattern<Index> graph = source.pattern();
  if (graph.rows == 0) return;
  Array<unsigned char> offsets;
  Array<Index> indices;
  if constexpr (!is_cpu<Exec>) {
    offsets = allocate<unsigned char>("spalier::rcm", OnHost(),
                                      (graph.rows + 1) * (graph.offsets.wide ? 8 : 4));
    indices = allocate<Index>("spalier::rcm", OnHost(), graph.nnz);
    read_on_host(exec, static_cast<const unsigned char*>(graph.offsets.data), offsets.data(),
                 offsets.size());
    if (graph.nnz > 0) read_on_host(exec, graph.indices, indices.data(), graph.nnz);
    graph.offsets.data = offsets.data();
    graph.indices = indices.data();
  }
  const Array<Index> order = CuthillMcKee<Index>(graph).reversed_order();
  write_from_host(exec, order.data(), permutation(graph.rows), graph.rows);
}

template <class Index>
struct Colors {
  Array<Index> of_rows;
  Array<Index> rows;     ///< in order of colour
  Array<Index> offsets;  ///< where each colour begins among those, and the last one ends
};

/// The colours that graph_color gives the leading square block of `a`. Waits.
template <class Exec, class Index>
Colors<Index> colors_of(const Call& call, const Exec& exec, const CsrPattern<Index>& a) {
  Adaptors block;
  if (a.cols > a.rows) block.triangle = leading_square;
  Colors<Index> colors;
  const auto into = [&](Array<Index>& array) {
    return [&](std::int64_t count) {
      return (array = allocate<Index>("spalier::colors", exec, count)).data();
    };
  };
  Orders<Exec, Index>::color_unlogged(
      call, exec, as_pattern_ref(a), block,
      {into(colors.of_rows), into(colors.rows), into(colors.offsets)});
  return colors;
}

/// How graph_color fills a Coloring.
struct ColoringAccess {
  template <class Result, class Exec, class M>
  static Result make(const Exec& exec, const M& matrix, const Options& options) {
    Result result;
    Orders<Exec, IndexOf<Unwrapped<M>>>::color(
        exec, as_ref(stored(whole_of(matrix))), adaptors_of(matrix),
        {allocator_of("spalier::colors", exec, result.colors_),
         allocator_of("spalier::permutation", exec, result.permutation_),
         allocator_of("spalier::offsets", exec, result.offsets_)},
        options);
    return result;
  }
};

}  // namespace spalier::detail::order

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_ORDERS(linkage, Exec, Index) \
  linkage template struct order::Orders<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_ORDERS, extern)
}  // namespace spalier::detail
