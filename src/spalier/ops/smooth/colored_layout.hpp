// Builds the storage of colored_rows.hpp. It does not depend on the type of the values.
#pragma once

#include <spalier/ops/order/call.hpp>
#include <spalier/ops/smooth/colored_rows.hpp>
#include <spalier/ops/smooth/part.hpp>

namespace spalier::detail::smooth {

using order::Colors;

template <class Index>
struct PlaceSlots {
  using value_type = std::int64_t;

  MemberOffsets from;
  const Index* rows;
  std::int64_t slots;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t slot, std::int64_t& entries, bool is_final) const {
    if (is_final) offsets.set(slot, entries);
    if (slot < slots) entries += from[rows[slot] + 1] - from[rows[slot]];
  }
};

/// Where a colour begins: among the slots, and in each triangle.
template <class Index>
struct ListColorStarts {
  const Index* first_slots;
  Positions lower;
  Positions upper;
  Counts<3>* starts;

  KOKKOS_FUNCTION void operator()(std::int64_t color) const {
    const std::int64_t slot = first_slots[color];
    starts[color] = {{slot, lower[slot], upper[slot]}};
  }
};

/// Finds the greatest distance of an entry from the diagonal. Ghosts do not count.
template <class Index>
struct MeasureBand {
  CsrPattern<Index> a;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& band) const {
    const std::int64_t begin = a.offsets[row];
    const std::int64_t end = first_where(begin, a.offsets[row + 1],
                                         [&](std::int64_t k) { return a.column(k) >= a.rows; });
    band = max(band, max(row - a.column(begin), a.column(end - 1) - row));
  }
};

/// The colour that a team belongs to. All lanes call it.
template <class Exec>
KOKKOS_FORCEINLINE_FUNCTION ColorRange color_of_team(const ColorRange* colors, int count,
                                                     int team) {
  return colors[Lanes<Exec>::first_where(
      0, count - 1, [&](std::int64_t c) { return colors[c].end_team > team; })];
}

/// Calls visit(place in the layout, place in the part, row) on each entry of a triangle.
template <class Exec, class Index, class Visit>
struct WalkSlices : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int groups = groups_in_team<Exec>(tuning::team_groups);
  static constexpr int resident_groups = 32;

  const ColorRange* colors;
  int count;
  const Index* rows;
  Positions offsets;
  MemberOffsets from;
  Visit visit;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const ColorRange color = color_of_team<Exec>(colors, count, static_cast<int>(group / groups));
    const SliceLane<Exec> lane(color, group - std::int64_t{color.first_team} * groups);
    const std::int64_t own_row = lane.exists ? rows[lane.slot] : 0;
    const std::int64_t begin = offsets[lane.slot];
    std::int64_t place = L::shuffle(begin, 0);
    lane.for_each_stretch(
        lane.exists ? offsets[lane.slot + 1] - begin : 0,
        [&](int owner, int first, int step, std::int64_t entries) {
          const std::int64_t row = L::shuffle(own_row, owner < 0 ? L::id() : owner);
          const std::int64_t source = from[row] + first;
          // NOLINTNEXTLINE(bugprone-infinite-loop): each turn makes `lanes` anew
          for (std::int64_t k = 0; const typename L::Mask lanes = L::ballot(k < entries); ++k) {
            if (k < entries) visit(place + L::place_in(lanes), source + k * step, row);
            place += count_bits(lanes);
          }
        });
  }
};

template <class Index>
struct PlaceColumn {
  const Index* from;
  void* columns;
  bool is_near;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t place, std::int64_t source,
                                              std::int64_t row) const {
    if (is_near) {
      static_cast<NearColumn*>(columns)[place] = static_cast<NearColumn>(from[source] - row);
    } else {
      static_cast<Index*>(columns)[place] = from[source];
    }
  }
};

template <class Exec, class Index>
class ColoredLayout {
 public:
  struct Part {
    EntrySet entries;
    PositionArray offsets;
    Array<unsigned char> columns;
  };

  /// `a` has rows, and all its diagonal. Waits.
  ColoredLayout(const Exec& exec, const CsrPattern<Index>& a, const Colors<Index>& colors);

  const Array<Index>& rows() const { return rows_; }
  const Part& triangle(bool upper) const { return triangles_[upper ? 1 : 0]; }
  bool has_near_columns() const { return has_near_columns_; }
  const std::vector<ColorRange>& colors() const { return colors_; }
  const ColorRange* colors_on_device() const { return on_device_.data(); }

  std::int64_t bytes() const {
    std::int64_t total = rows_.bytes() + on_device_.bytes();
    for (const Part& part : triangles_)
      total += part.entries.bytes() + part.offsets.bytes() + part.columns.bytes();
    return total;
  }

  /// Runs WalkSlices. `of_matrix` are the offsets of the whole sorted matrix.
  template <class Visit>
  void walk(const Exec& exec, const Part& part, Positions of_matrix, const Visit& visit) const {
    using Kernel = WalkSlices<Exec, Index, Visit>;
    for_each_group("spalier::smoother::place_entries", exec,
                   std::int64_t{colors_.back().end_team} * Kernel::groups,
                   Kernel{{},
                          on_device_.data(),
                          static_cast<int>(colors_.size()),
                          rows_.data(),
                          part.offsets.reader(),
                          {of_matrix, part.entries.words()},
                          visit});
  }

 private:
  void cut_slices(const Exec& exec, const Array<Index>& first_slots);

  Array<Index> rows_;
  Part triangles_[2];
  bool has_near_columns_;
  std::vector<ColorRange> colors_;
  Array<ColorRange> on_device_;
};

template <class Exec, class Index>
ColoredLayout<Exec, Index>::ColoredLayout(const Exec& exec, const CsrPattern<Index>& a,
                                          const Colors<Index>& colors)
    : rows_(colors.rows),
      has_near_columns_(reduce<Kokkos::Max, std::int64_t>("spalier::smoother::band", exec, a.rows,
                                                          MeasureBand<Index>{a}) <=
                        std::numeric_limits<NearColumn>::max()) {
  for (const Side side : {Side::lower, Side::upper}) {
    Part& part = triangles_[side == Side::upper ? 1 : 0];
    part.entries = entries_on(exec, a, side, colors.of_rows.data());
    part.offsets = PositionArray("spalier::smoother::slot_offsets", exec, a.rows + 1, a.nnz);
    enqueue_scan(
        "spalier::smoother::slot_offsets", exec, a.rows + 1,
        PlaceSlots<Index>{
            {a.offsets, part.entries.words()}, rows_.data(), a.rows, part.offsets.writer()});
  }
  cut_slices(exec, colors.offsets);
  const auto room =
      allocate<Index>("spalier::smoother::part_indices", exec,
                      max(triangles_[0].entries.size(), triangles_[1].entries.size()));
  const std::int64_t column_bytes = has_near_columns_ ? sizeof(NearColumn) : sizeof(Index);
  for (Part& part : triangles_) {
    part.columns = allocate<unsigned char>("spalier::smoother::columns", exec,
                                           part.entries.size() * column_bytes);
    part.entries.for_each_member("spalier::smoother::part_indices", exec,
                                 CopyMemberColumn<Index>{a, room.data()});
    walk(exec, part, a.offsets,
         PlaceColumn<Index>{room.data(), part.columns.data(), has_near_columns_});
  }
  fence(exec, "spalier::smoother::colored_layout");
}

template <class Exec, class Index>
void ColoredLayout<Exec, Index>::cut_slices(const Exec& exec, const Array<Index>& first_slots) {
  constexpr int width = Lanes<Exec>::width;
  const auto listed = allocate<Counts<3>>("spalier::smoother::colors", exec, first_slots.size());
  for_each("spalier::smoother::color_starts", exec, listed.size(),
           ListColorStarts<Index>{first_slots.data(), triangles_[0].offsets.reader(),
                                  triangles_[1].offsets.reader(), listed.data()});
  std::vector<Counts<3>> starts(listed.size());
  read_on_host(exec, listed.data(), starts.data(), listed.size());

  std::int64_t teams = 0;
  for (std::size_t c = 0; c + 1 < starts.size(); ++c) {
    const auto size = [&](int which) { return starts[c + 1][which] - starts[c][which]; };
    int lanes_log2 = 0;
    for (std::int64_t lanes = size(0); 1 << lanes_log2 < width; lanes *= 2, ++lanes_log2) {
      const int per_lane =
          lanes < tuning::many_lanes ? tuning::entries_per_few_lanes : tuning::entries_per_lane;
      if (max(size(1), size(2)) <= lanes * per_lane) break;
    }
    const std::int64_t first_team = teams;
    teams += divide_up(size(0) << lanes_log2, groups_in_team<Exec>(tuning::team_groups) * width);
    if (teams > max_index<int>)
      fail(ErrorCode::not_supported, "prepare: colored order takes fewer than 2^31 teams of rows");
    colors_.push_back({starts[c][0], starts[c + 1][0], static_cast<int>(first_team),
                       static_cast<int>(teams), lanes_log2});
  }
  on_device_ = allocate<ColorRange>("spalier::smoother::colors", exec, listed.size() - 1);
  write_from_host(exec, colors_.data(), on_device_.data(), on_device_.size());
}

}  // namespace spalier::detail::smooth

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_COLORED_LAYOUT(linkage, Exec, Index) \
  linkage template class smooth::ColoredLayout<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_COLORED_LAYOUT, extern)
}  // namespace spalier::detail
