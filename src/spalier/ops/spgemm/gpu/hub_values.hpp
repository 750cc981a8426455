// The values of *hubs*: rows that are very long in both A and C. Each tile of such a row would go
// through all of its row of A, at a cost that grows with the product of the two lengths. So the
// tiles leave hubs out, and here each product searches its row of C and is added atomically: to C,
// or for the same bits on every run, to a sum in fixed point (kernels/rows/exact_sums.hpp).
//
// Atomics on one address take turns, so a group first adds up what it can in a small table. That
// also makes this the quicker way for any long row of A, if the rows of B are short.
#pragma once

#include <spalier/kernels/pattern/each_entry.hpp>
#include <spalier/kernels/rows/exact_sums.hpp>
#include <spalier/ops/spgemm/gpu/segments.hpp>
#include <spalier/portable/atomics.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/memory.hpp>
#include <spalier/portable/scan.hpp>
#include <spalier/portable/scratch_atomics.hpp>

namespace spalier::detail::spgemm {

/// A hub has more entries than these, in A and in C.
struct HubLengths {
  int of_a;
  int of_c;

  template <class Sum, class Index>
  KOKKOS_FORCEINLINE_FUNCTION bool is_hub(const SampledProduct<Sum, Index>& p,
                                          std::int64_t row) const {
    return p.a.offsets[row + 1] - p.a.offsets[row] > of_a &&
           p.c.offsets[row + 1] - p.c.offsets[row] > of_c;
  }
};

/// AddToResult and AddExactly are where a hub's products go. `place` is the position of an entry of
/// C.
template <class Sum>
struct AddToResult {
  static constexpr bool takes_partial_sums = true;

  Factor<Sum> alpha;
  Sum* values;

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t /*row*/, std::int64_t place, Sum term) const {
    atomic_accumulate(values + place, scaled_by<Sum>(alpha, term));
  }
};

template <class Sum>
struct AddExactly {
  static constexpr bool takes_partial_sums = false;

  Positions of_c;
  const std::int64_t* first_sums;  ///< where each row's sums begin
  ExactSums<Sum> sums;

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t row, std::int64_t place, Sum term) const {
    sums.add(first_sums[row] + (place - of_c[row]), term);
  }
};

/// Several groups take one chunk of A's entries, and its rounds of products in turn, so that they
/// also share a long row of B.
template <class Exec, class Sum, class Index, class Target>
struct SumHubs : GroupKernel {
  using L = Lanes<Exec>;
  using Walk = SegmentWalk<Exec, Index, 1>;
  static constexpr int table_bits = gpu_tuning::gathered_per_lane_log2 + floor_log2(L::width);
  using Key = std::make_unsigned_t<Index>;
  static constexpr Key empty = ~Key{0};

  struct Shared {
    Sum factors[L::width];  ///< the entry of A that each segment is multiplied by
    Sum sums[1 << table_bits];
    typename Walk::Shifts shifts;
    Key columns[1 << table_bits];  ///< each slot keeps the first column that comes to it
  };
  static constexpr int scratch_bytes = sizeof(Shared);

  SampledProduct<Sum, Index> p;
  HubLengths lengths;
  int chunk;  ///< no longer than a hub, which therefore holds its first entry or its last
  int sharers;
  Target target;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    Shared& shared = *static_cast<Shared*>(scratch);
    const std::int64_t first = group / sharers * chunk;
    const std::int64_t last = min(first + chunk, p.a.nnz);
    const std::int64_t rows[] = {row_of(first), row_of(last - 1)};
    for (int side = 0; side < (rows[0] == rows[1] ? 1 : 2); ++side) {
      const std::int64_t row = rows[side];
      if (!lengths.is_hub(p, row)) continue;
      for (int slot = L::id(); slot < 1 << table_bits; slot += L::width) {
        shared.columns[slot] = empty;
        shared.sums[slot] = Sum(0);
      }
      const std::int64_t end = min<std::int64_t>(last, p.a.offsets[row + 1]);
      std::int64_t turn = group;
      for (std::int64_t k = max<std::int64_t>(first, p.a.offsets[row]); k < end; k += L::width)
        add_entries(row, k + L::id() < end ? k + L::id() : -1, turn++ % sharers, shared);
      L::barrier();
      for (int slot = L::id(); slot < 1 << table_bits; slot += L::width) {
        if (shared.columns[slot] != empty)
          add_to_row(row, static_cast<Index>(shared.columns[slot]), shared.sums[slot]);
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t entry) const {
    return L::first_where(0, p.a.rows, [&](std::int64_t r) { return p.a.offsets[r + 1] > entry; });
  }

  /// Each lane brings an entry of the row, or -1.
  KOKKOS_FORCEINLINE_FUNCTION void add_entries(std::int64_t row, std::int64_t entry,
                                               std::int64_t first_round, Shared& shared) const {
    const auto segment = entry < 0 ? Segment<Index>() : Segment<Index>::met_by(entry, p.a, p.b);
    const Walk walk(segment, shared.shifts);
    if (segment.length > 0) shared.factors[walk.number()] = p.a.values[entry];
    L::barrier();
    SPALIER_NO_UNROLL
    for (std::int64_t first = first_round * Walk::round; first < walk.total();
         first += sharers * Walk::round) {
      const typename Walk::Products product = walk.at(first);
      if (product.segment[0] < 0) continue;
      const Index column = p.b.column(product.entry[0]);
      const Sum term = shared.factors[product.segment[0]] * p.b.values[product.entry[0]];
      if constexpr (Target::takes_partial_sums) {
        const auto key = static_cast<Key>(column);
        const unsigned slot = slot_of(key, table_bits);
        const Key held = exchange_in_scratch_if<Exec>(shared.columns + slot, empty, key);
        if (held == empty || held == key) {
          add_in_scratch<Exec>(shared.sums + slot, term);
          continue;
        }
      }
      add_to_row(row, column, term);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_to_row(std::int64_t row, Index column, Sum term) const {
    const std::int64_t end = p.c.offsets[row + 1];
    const std::int64_t place =
        first_where(p.c.offsets[row], end, [&](std::int64_t k) { return p.c.column(k) >= column; });
    if (place < end && p.c.column(place) == column) target.add(row, place, term);
  }
};

/// A scan of the rows and one more, which gives each entry of a hub a sum of its own.
template <class Sum, class Index>
struct PlaceHubSums {
  using value_type = std::int64_t;

  SampledProduct<Sum, Index> p;
  HubLengths lengths;
  std::int64_t* first_sums;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& before, bool is_final) const {
    if (is_final) first_sums[row] = before;
    if (row < p.c.rows && lengths.is_hub(p, row)) before += p.c.offsets[row + 1] - p.c.offsets[row];
  }
};

template <class Sum>
struct StoreHubSums {
  AddExactly<Sum> exact;
  AddToResult<Sum> result;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t number, std::int64_t row) const {
    result.add(row, exact.of_c[row] + (number - exact.first_sums[row]), exact.sums[number]);
  }
};

template <class Exec, class Sum, class Index>
class HubValues {
  static constexpr int width = Lanes<Exec>::width;
  static constexpr int hub_length = gpu_tuning::tiles_of_a_hub * gpu_tuning::tile_per_lane * width;
  static_assert(hub_length >= gpu_tuning::groups_on_a_chunk * width &&
                gpu_tuning::shortest_hub_per_lane >= gpu_tuning::lone_chunk_per_lane);

 public:
  /// Allocates all that `add` needs.
  HubValues(const Exec& exec, const SampledProduct<Sum, Index>& p, const ProductRows& rows,
            bool reproducible)
      : p_(p),
        longest_(rows.longest),
        meets_short_rows_(rows.longest_met > 0 && rows.longest_met <= max(width, 4)),
        lengths_(meets_short_rows_ && !reproducible
                     ? HubLengths{gpu_tuning::shortest_hub_per_lane * width, 0}
                     : HubLengths{hub_length, hub_length}),
        may_have_hubs_(longest_ > lengths_.of_a && p.c.nnz > lengths_.of_c) {
    if (!may_have_hubs_ || !reproducible) return;
    first_sums_ = allocate<std::int64_t>("spalier::spgemm::hub_rows", exec, p.c.rows + 1);
    count_ = scan("spalier::spgemm::place_hubs", exec, p.c.rows + 1,
                  PlaceHubSums<Sum, Index>{p, lengths_, first_sums_.data()});
    sums_ = allocate_zeros<ExactSum>("spalier::spgemm::hub_sums", exec, count_ * parts_in<Sum>);
    may_have_hubs_ = count_ > 0;
  }

  HubLengths lengths() const { return lengths_; }

  /// No row of A that is left to the tiles is longer than this.
  std::int64_t longest_other() const {
    return lengths_.of_c == 0 ? min<std::int64_t>(longest_, lengths_.of_a) : longest_;
  }

  /// Adds the hubs' products to C.
  void add(const Exec& exec) const {
    if (!may_have_hubs_) return;
    const AddToResult<Sum> result{p_.alpha, p_.values};
    if (count_ == 0) return sum_into(exec, result);
    AddExactly<Sum> exact{p_.c.offsets, first_sums_.data(), {sums_.data(), longest_}};
    sum_into(exec, exact);
    exact.sums = exact.sums.second_pass();
    sum_into(exec, exact);
    walk_rows("spalier::spgemm::store_hubs", exec,
              CsrPattern<Index>{p_.c.rows, p_.c.cols, count_, {first_sums_.data(), /*wide=*/true}},
              StoreHubSums<Sum>{exact, result});
    fence(exec, "spalier::spgemm::hubs");
  }

 private:
  template <class Target>
  void sum_into(const Exec& exec, const Target& target) const {
    const int sharers = meets_short_rows_ ? 1 : gpu_tuning::groups_on_a_chunk;
    const int chunk = (meets_short_rows_ ? gpu_tuning::lone_chunk_per_lane : sharers) * width;
    for_each_group("spalier::spgemm::sum_hubs", exec, divide_up(p_.a.nnz, chunk) * sharers,
                   SumHubs<Exec, Sum, Index, Target>{{}, p_, lengths_, chunk, sharers, target});
  }

  SampledProduct<Sum, Index> p_;
  std::int64_t longest_;
  bool meets_short_rows_;
  HubLengths lengths_;
  bool may_have_hubs_;
  std::int64_t count_ = 0;
  Array<std::int64_t> first_sums_;
  Array<ExactSum> sums_;
};

}  // namespace spalier::detail::spgemm
