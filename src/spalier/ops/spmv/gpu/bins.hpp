// Binned rows, for matrices that are small enough to be bound by latency, and their product.
//
// The entries stay in CSR order. Each row gets a power of two of lanes, up to a whole team: enough
// to load all its entries at once. Rows are listed by that number, so a lane group finds its bin
// from a few comparisons, and the whole product is three loads deep: a row's record, its entries,
// and x. Only a row that is too long for a team is cut into pieces (see
// kernels/rows/split_rows.hpp).
#pragma once

#include <spalier/kernels/rows/operands.hpp>
#include <spalier/kernels/rows/split_rows.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

template <class Index>
struct alignas(widest_load) BinnedRow {
  std::int64_t first_entry;
  Index row;
  int entries;
};

/// Bin 0 holds pieces, with a team each. Bin 1 holds the rows with a team, and each later bin gives
/// its rows half as many lanes.
template <class Exec>
struct Bins {
  static constexpr int groups = groups_in_team<Exec>(gpu_tuning::bin_team_groups);
  static constexpr int team_lanes = groups * Lanes<Exec>::width;
  static constexpr int team_log2 = floor_log2(team_lanes);
  static constexpr int count = team_log2 + 2;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int lanes_log2(int bin) {
    return min(team_log2, count - 1 - bin);
  }

  KOKKOS_FORCEINLINE_FUNCTION int of_team(int team) const {
    // Adds up sign bits, which the compiler can do as a tree; comparisons would become a long
    // chain.
    unsigned later_bins = 0;
    SPALIER_UNROLL
    for (int bin = 1; bin < count; ++bin)
      later_bins += static_cast<unsigned>(team - first_team[bin]) >> 31U;
    return count - 1 - static_cast<int>(later_bins);
  }

  /// Where each bin begins, among the teams and among the records, and where the last one ends.
  int first_team[count + 1];
  int first_record[count + 1];
};

template <class Exec, class Value, class Index, class Ops>
struct BinProduct {
  using IsShort = void;
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  static constexpr int unroll = gpu_tuning::bin_unroll;

  static constexpr int scratch_bytes = 16;  // a sum of any type
  static constexpr int team_groups = gpu_tuning::bin_team_groups;
  static constexpr int groups = Bins<Exec>::groups;
  static constexpr int resident_groups =
      is_complex<Sum> ? GroupKernel::resident_groups : gpu_tuning::roomy_resident_groups;

  Bins<Exec> bins;
  const BinnedRow<Index>* records;
  const Index* indices;
  const Value* values;
  Ops ops;
  const ChunkSpan* spans;  ///< the pieces of the row that each piece belongs to
  SplitRows<Exec, Sum> split_rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    multiply_rows(ops, group, scratch);
  }

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_rows(const Out& out, std::int64_t group,
                                                 void* scratch) const {
    if (out.template only_scales<L>(group,
                                    std::int64_t{bins.first_team[Bins<Exec>::count]} * groups))
      return;
    const int team = static_cast<int>(static_cast<std::uint64_t>(group) / groups);
    const int bin = bins.of_team(team);
    const int lanes_log2 = Bins<Exec>::lanes_log2(bin);
    const int lanes = 1 << lanes_log2;
    const int lane = static_cast<int>(group & (groups - 1)) * L::width + L::id();
    const int number = bins.first_record[bin] +
                       ((team - bins.first_team[bin]) << (Bins<Exec>::team_log2 - lanes_log2)) +
                       (lane >> lanes_log2);
    const bool exists = number < bins.first_record[bin + 1];
    const BinnedRow<Index> record = load_whole(records + (exists ? number : 0));
    const ChunkSpan span = bin == 0 ? load<Reuse::often>(spans + number) : ChunkSpan{};
    const int place = lane & (lanes - 1);
    const bool drew_last = bin == 0 && place == 0 && split_rows.draw(span);
    if (place == 0) out.prefetch(record.row);

    Sum sum =
        L::sum(add_entries(record.first_entry + place, exists ? record.entries - place : 0, lanes),
               min(lanes, L::width));
    if (lanes > L::width) {
      const auto sum_of = [&](int later) -> Sum& {
        return *reinterpret_cast<Sum*>(static_cast<char*>(scratch) + later * scratch_bytes);
      };
      if (L::id() == 0) sum_of(0) = sum;
      L::team_barrier();
      if (place >= L::width) return;
      for (int later = 1; later < lanes / L::width; ++later) sum += sum_of(later);
    }
    if (bin == 0) {
      if (place == 0) split_rows.leave(number, number == span.first, sum);
      split_rows.finish(drew_last, record.row, span, out);
    } else if (exists && place == 0) {
      out.store(record.row, sum);
    }
  }

 private:
  /// The sum over every `step`-th of `count` entries.
  KOKKOS_FORCEINLINE_FUNCTION Sum add_entries(std::int64_t first, int count, int step) const {
    const Index* const my_indices = opaque(indices + first);
    const Value* const my_values = opaque(values + first);
    const auto vector = reader_of(ops.x);
    Sum sum(0);
    int done = 0;
    SPALIER_NO_UNROLL
    do {
      Index index[unroll];
      Value value[unroll];
      typename Ops::X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int k = done + u * step;
        index[u] = k < count ? load<Reuse::often>(my_indices + k) : Index(0);
        value[u] = k < count ? load<Reuse::often>(my_values + k) : Value(0);
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        x[u] = done + u * step < count ? vector[index[u]] : typename Ops::X(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        sum += multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x[u]);
      done += unroll * step;
    } while (L::ballot(done < count) != 0);
    return sum;
  }
};

}  // namespace spalier::detail::spmv
