// y = alpha A x + beta z, and its transposed form, on plain ELL arrays.
//
// A lane takes a row, so each load is coalesced and there is no reduction. Where the rows are too
// few to fill the device, several lanes share one. Values are loaded along with x, once the indices
// are known: that costs no more latency, and padding is never fetched.
#pragma once

#include <spalier/formats/patterns.hpp>
#include <spalier/kernels/rows/scattered_sums.hpp>
#include <spalier/kernels/rows/tuning.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

/// How the slots are shared among lanes.
template <class Exec, class Value, class Index>
class EllWalk {
  using L = Lanes<Exec>;

 public:
  static constexpr int unroll = gpu_tuning::ell_unroll;

  explicit EllWalk(const EllRef<Value, Index>& a) : a_(a) {
    while (lanes() < L::width && groups() < row_tuning::groups_to_fill_device &&
           lanes() * unroll < a.width)
      ++lanes_log2_;
  }

  KOKKOS_FORCEINLINE_FUNCTION int lanes() const { return 1 << lanes_log2_; }
  KOKKOS_FORCEINLINE_FUNCTION int place() const { return L::id() & (lanes() - 1); }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t groups() const {
    return divide_up(a_.rows << lanes_log2_, L::width);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t group) const {
    return (group * L::width + L::id()) >> lanes_log2_;
  }
  KOKKOS_FORCEINLINE_FUNCTION const EllRef<Value, Index>& matrix() const { return a_; }

  /// Calls use(indices, values) on batches of this lane's slots, which are filled up with padding.
  /// The values are on their way, and are zero for padding. All lanes of a group call it together.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void each_batch(std::int64_t row, const Use& use) const {
    const Index* indices = a_.indices + row + place() * a_.index_stride;
    const Value* values = a_.values + row + place() * a_.value_stride;
    const std::int64_t index_step = a_.index_stride << lanes_log2_;
    const std::int64_t value_step = a_.value_stride << lanes_log2_;
    SPALIER_NO_UNROLL
    for (std::int64_t left = a_.width; left > 0; left -= unroll << lanes_log2_) {
      const int mine = row < a_.rows ? static_cast<int>(min<std::int64_t>(
                                           (left - place() + lanes() - 1) >> lanes_log2_, unroll))
                                     : 0;
      Index index[unroll];
      Value value[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u, indices += index_step)
        index[u] = u < mine ? load<Reuse::once>(indices) : a_.padding;
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u, values += value_step)
        value[u] = index[u] != a_.padding ? load<Reuse::once>(values) : Value(0);
      use(index, value);
    }
  }

 private:
  EllRef<Value, Index> a_;
  int lanes_log2_ = 0;
};

template <class Exec, class Value, class Index, class Ops>
struct EllProduct : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  static constexpr int unroll = gpu_tuning::ell_unroll;
  static constexpr int resident_groups = is_complex<Sum>      ? GroupKernel::resident_groups
                                         : sizeof(Index) == 8 ? gpu_tuning::roomy_resident_groups
                                                              : gpu_tuning::ell_resident_groups;

  EllWalk<Exec, Value, Index> walk;
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    if (ops.template only_scales<L>(group, walk.groups())) return;
    const std::int64_t row = walk.row_of(group);
    const VectorReader<X> vector(ops.x, -walk.matrix().base);
    Sum sum(0);
    walk.each_batch(row, [&](const Index(&index)[unroll], const Value(&value)[unroll]) {
      X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        x[u] = index[u] != EllPattern<Index>::padding ? vector[index[u]] : X(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        sum += multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x[u]);
    });
    sum = L::sum(sum, walk.lanes());
    if (row < ops.y.size && walk.place() == 0) ops.store(row, sum);
  }
};

template <class Exec, class Value, class Index, class Ops, class Sums>
struct EllScatter : GroupKernel {
  using Sum = typename Ops::Sum;
  static constexpr int unroll = gpu_tuning::ell_unroll;

  EllWalk<Exec, Value, Index> walk;
  Ops ops;
  Sums sums;
  bool apply_alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    if (ops.alpha_is_zero()) return;
    const std::int64_t row = walk.row_of(group);
    const Sum x = row < ops.x.size ? value_cast<Sum>(ops.x[row]) : Sum(0);
    const Factor<Sum> alpha = ops.alpha.get();
    walk.each_batch(row, [&](const Index(&index)[unroll], const Value(&value)[unroll]) {
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (index[u] == EllPattern<Index>::padding) continue;
        const Sum term = multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x);
        sums.add(index[u] - walk.matrix().base, apply_alpha ? alpha.times(term) : term);
      }
    });
  }
};

template <class Exec, class Value, class Index, class Ops>
void gather_product(const Exec& exec, const EllRef<Value, Index>& a, const Ops& ops,
                    Workspace& /*workspace*/) {
  const EllWalk<Exec, Value, Index> walk(a);
  for_each_group("spalier::spmv::ell", exec, walk.groups(),
                 EllProduct<Exec, Value, Index, Ops>{{}, walk, ops});
}

template <class Exec, class Value, class Index, class Ops>
void scatter_product(const Exec& exec, const EllRef<Value, Index>& a, const Ops& ops,
                     bool reproducible, Workspace& workspace) {
  const EllWalk<Exec, Value, Index> walk(a);
  scatter_terms(
      exec, ops, a.rows * a.width, reproducible, workspace, [&](auto sums, bool apply_alpha) {
        for_each_group(
            "spalier::spmv::ell_scatter", exec, walk.groups(),
            EllScatter<Exec, Value, Index, Ops, decltype(sums)>{{}, walk, ops, sums, apply_alpha});
      });
}

}  // namespace spalier::detail::spmv
