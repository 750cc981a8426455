// The native SpMM on the plain arrays of any format, on any back end.
#pragma once

#include <spalier/kernels/dense/pack.hpp>
#include <spalier/ops/spmm/algorithms.hpp>
#include <spalier/ops/spmm/cpu/gather_product.hpp>
#include <spalier/ops/spmm/cpu/scatter_product.hpp>
#include <spalier/ops/spmm/gpu/gather_product.hpp>
#include <spalier/ops/spmm/gpu/scatter_csr.hpp>
#include <spalier/ops/spmm/gpu/scatter_product.hpp>
#include <spalier/ops/spmm/gpu/small_product.hpp>
#include <spalier/ops/spmm/row_survey.hpp>

namespace spalier::detail::spmm {

/// What a native SpMM needs beside its operands.
struct SpmmMethod {
  Algorithm algorithm;
  bool transpose;  ///< applies to the arrays as they are stored
  bool reproducible;

  bool scatters(Format format) const { return transpose || format == Format::coo; }
};

template <class Exec, class Value, class Index, class Ops>
class NativeSpmm {
  using B = typename Ops::B;
  static constexpr int length = chunk_length<typename Ops::Sum>;
  /// The narrowest panel: two memory sectors of a GPU, or a cache line of a CPU.
  static constexpr int least_panel = 4 * length;

 public:
  /// `a` and C must have entries.
  NativeSpmm(const BatchRef<Value, Index>& a, const Ops& ops, SpmmMethod method,
             const RowHints<Index>& hints)
      : a_(a),
        ops_(ops),
        method_(method),
        hints_(hints),
        packs_(!method.scatters(a.format) && (hints.bundles || !hints.rows.has_adjacent_columns) &&
               has_awkward_rows(ops) &&
               repays_packing(ops.b.columns(0, min<std::int64_t>(ops.c.cols, least_panel)), length,
                              a.nnz * ops.members())) {}

  /// Names the kernel for the trace.
  std::string describe() const {
    return join(method_.algorithm.name, method_.scatters(a_.format) ? " (scattering)"
                                        : packs_                    ? " (packing B)"
                                        : is_small()                ? " (small)"
                                                                    : "");
  }

  void run(const Exec& exec, Workspace& workspace) const {
    if constexpr (is_cpu<Exec>) {
      if (ops_.alpha_is_zero() && for_cpu()) return scale_matrix(exec, ops_);
    }
    if (method_.scatters(a_.format)) return scatter(exec, workspace);
    if (packs_) return gather_in_panels(exec, workspace);
    if constexpr (!is_cpu<Exec>) {
      if (is_small()) {
        return multiply_small(exec, a_.template with_values_as<Format::csr>(), *hints_.long_rows,
                              ops_);
      }
    }
    gather(exec, ops_, workspace);
  }

 private:
  /// A GPU reads a short row of B that is no whole number of chunks at half the speed.
  static bool has_awkward_rows(const Ops& ops) {
    return !ops.b.has_contiguous_rows() ||
           (!is_cpu<Exec> && ops.c.cols < least_panel && ops.b.row_stride % length != 0);
  }

  bool for_cpu() const { return method_.algorithm == algorithms::cpu_rows; }

  bool is_small() const { return hints_.long_rows && is_small_product<Exec>(hints_.rows, ops_); }

  /// Calls use(the matrix as the GPU's kernel sees it).
  template <class Use>
  void with_lines(const Use& use) const {
    using Sharing = SharingRows<Value, Index>;
    if (a_.format == Format::bsr) return use(Sharing(a_));
    if (hints_.bundles)
      return use(Sharing(a_.template with_values_as<Format::csr>(), *hints_.bundles));
    use(SingleRows<Value, Index>(a_, hints_.rows));
  }

  void gather(const Exec& exec, const Ops& ops, Workspace& workspace) const {
    if constexpr (is_cpu<Exec>) {
      if (for_cpu()) return cpu_gather_rows(exec, a_, ops);
    }
    with_lines([&](const auto& lines) { gather_rows(exec, lines, ops, workspace); });
  }

  void gather_in_panels(const Exec& exec, Workspace& workspace) const {
    const std::int64_t columns = ops_.c.cols;
    const std::int64_t column_bytes =
        ops_.b.rows * ops_.b.members.count() * std::int64_t{sizeof(B)};
    const std::int64_t width = min(columns, panel_width(column_bytes, least_panel));
    B* const packed = workspace.spare<B>(exec, packed_size(ops_.b.columns(0, width), length));
    // A narrower last panel may need more workspace, whose lack must leave C as it was.
    if (const std::int64_t rest = columns % width; rest > 0 && !for_cpu()) {
      Ops last = ops_.panel(columns - rest, rest);
      last.b = packed_like<const B>(last.b, length, packed);
      with_lines([&](const auto& lines) { reserve_for_gather(exec, lines, last, workspace); });
    }
    for_each_panel(ops_, width, [&](Ops panel) {
      panel.b = pack_rows<length>(exec, panel.b, packed);
      gather(exec, panel, workspace);
    });
  }

  void scatter(const Exec& exec, Workspace& workspace) const {
    const TermReader<Value, Index> terms(a_, method_.transpose, ops_.conjugate_values);
    if constexpr (is_cpu<Exec>) {
      if (for_cpu()) return cpu_scatter_rows(exec, terms, ops_, workspace);
    }
    if ((a_.format == Format::csr || a_.format == Format::csc) && !method_.reproducible &&
        suits_scatter_csr(ops_))
      return scatter_csr(exec, a_.template with_values_as<Format::csr>(), ops_, workspace);
    scatter_rows(exec, terms, ops_, method_.reproducible, workspace);
  }

  const BatchRef<Value, Index>& a_;
  const Ops& ops_;
  SpmmMethod method_;
  RowHints<Index> hints_;
  bool packs_;
};

}  // namespace spalier::detail::spmm
