#include <spalier/kernels/levels/cpu/schedule.hpp>
#include <spalier/kernels/levels/cpu/tuning.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

namespace spalier::detail {
namespace {

using namespace step_tuning;

// A *bin* is a step and a lane in one word, ordered by step.
constexpr std::uint32_t lane_bits = 8;
constexpr std::uint32_t lane_mask = (1U << lane_bits) - 1;
constexpr int most_steps = (1 << (32 - lane_bits)) - 1;

constexpr std::uint32_t bin_of(int step, int lane) {
  return static_cast<std::uint32_t>(step) << lane_bits | static_cast<std::uint32_t>(lane);
}
constexpr int step_of(std::uint32_t bin) { return static_cast<int>(bin >> lane_bits); }
constexpr int lane_of(std::uint32_t bin) { return static_cast<int>(bin & lane_mask); }

/// Calls visit(rank) for each row that a row needs.
template <class Index, class Visit>
void for_each_needed(const TrianglePattern<Index>& t, std::int64_t rank, const Visit& visit) {
  const std::int64_t pivot = t.pivot_entry(rank);
  for (std::int64_t entry = t.first_entry(rank); entry < pivot; ++entry) visit(t.needed(entry));
}

/// The work in each bin so far.
class LaneLoads {
 public:
  LaneLoads(int lanes, std::int64_t capacity) : lanes_(lanes), capacity_(capacity) {}

  int steps() const { return static_cast<int>(next_open_.size()); }

  bool is_open(std::uint32_t bin) const {
    return step_of(bin) >= steps() || work_[index_of(bin)] < capacity_;
  }

  /// A bin in the first step from `step` on that has room: `liked` if it can be, or else the lane
  /// `lane`, or else the next.
  std::uint32_t first_open(int step, std::uint32_t liked, int lane) {
    while (step < steps() && next_open_[step] != step) {
      int& next = next_open_[step];
      if (next < steps()) next = next_open_[next];
      step = next;
    }
    if (step_of(liked) == step && is_open(liked)) return liked;
    while (!is_open(bin_of(step, lane))) lane = (lane + 1) % lanes_;
    return bin_of(step, lane);
  }

  void add(std::uint32_t bin, std::int64_t work) {
    const int step = step_of(bin);
    if (step == steps()) {
      next_open_.push_back(step);
      work_.resize(work_.size() + lanes_);
    }
    if ((work_[index_of(bin)] += work) < capacity_) return;
    if (*std::min_element(begin(step), begin(step + 1)) >= capacity_) next_open_[step] = step + 1;
  }

  /// The time of a solve, if each step waited for all of the one before.
  std::int64_t time() const {
    std::int64_t total = work_of_a_launch;
    for (int step = 0; step < steps(); ++step)
      total += *std::max_element(begin(step), begin(step + 1)) + work_of_a_wait;
    return total;
  }

 private:
  std::size_t index_of(std::uint32_t bin) const {
    return static_cast<std::size_t>(step_of(bin)) * lanes_ + lane_of(bin);
  }
  const std::int64_t* begin(int step) const { return work_.data() + index_of(bin_of(step, 0)); }

  int lanes_;
  std::int64_t capacity_;
  std::vector<std::int64_t> work_;
  std::vector<int> next_open_;  ///< for each step, itself if it has room, or else a later one
};

/// Counts, over all cache lines of x, the lanes beyond the first that use each.
template <class Index>
std::int64_t shared_lines(const TrianglePattern<Index>& t, const std::vector<std::uint32_t>& bins) {
  std::vector<std::bitset<lane_mask + 1>> users(divide_up(t.size(), rows_in_a_line));
  for (std::int64_t rank = 0; rank < t.size(); ++rank) {
    const auto use = [&](std::int64_t used) {
      users[used / rows_in_a_line][lane_of(bins[rank])] = true;
    };
    for_each_needed(t, rank, use);
    use(rank);
  }
  std::int64_t total = 0;
  for (const auto& lanes : users) total += static_cast<std::int64_t>(lanes.count()) - 1;
  return total;
}

/// Puts each row in turn into the earliest bin that it may have. It stays with the rows that it
/// needs while their bin has room, so tasks are long stretches of the natural order. Returns the
/// time of the solve, or `limit` as soon as the waits alone take that long.
template <class Index>
std::int64_t pack(const TrianglePattern<Index>& t, int lanes, std::int64_t capacity,
                  std::int64_t limit, std::vector<std::uint32_t>& bin_of_rank) {
  LaneLoads loads(lanes, capacity);
  std::uint32_t previous = 0;
  for (std::int64_t rank = 0; rank < t.size(); ++rank) {
    // The latest step's highest lane, and its lowest with the lane's bits turned.
    std::uint32_t highest = 0;
    std::uint32_t lowest = 0;
    for_each_needed(t, rank, [&](std::int64_t needed) {
      highest = std::max(highest, bin_of_rank[needed]);
      lowest = std::max(lowest, bin_of_rank[needed] ^ lane_mask);
    });
    const std::int64_t length = t.length(rank);
    if (length == 0) {
      previous = loads.first_open(0, previous, lane_of(previous));
    } else if ((highest ^ lowest) == lane_mask && loads.is_open(highest)) {
      previous = highest;
    } else {
      previous = loads.first_open(step_of(highest) + 1, previous, lane_of(highest));
    }
    bin_of_rank[rank] = previous;
    loads.add(previous, length + row_work);
    if (loads.steps() == most_steps || loads.steps() * work_of_a_wait >= limit) return limit;
  }
  return loads.time();
}

/// Whether most of some rows need the one before them.
template <class Index>
bool is_chained(const TrianglePattern<Index>& t, const Index* ranks, std::int64_t count) {
  std::int64_t chained = 0;
  for (std::int64_t i = 1; i < count; ++i)
    chained += t.length(ranks[i]) > 0 && t.needed(t.pivot_entry(ranks[i]) - 1) == ranks[i - 1];
  return chained > count / 2;
}

}  // namespace

template <class Index>
CpuScheduler<Index>::CpuScheduler(const TrianglePattern<Index>& t, ScheduleRequest request,
                                  Index* ranks)
    : t_(t), ranks_(ranks), bins_(t.size()), levels_(t.size()) {
  for (std::int64_t rank = 0; rank < t.size(); ++rank) {
    Index level = 0;
    for_each_needed(t, rank,
                    [&](std::int64_t needed) { level = std::max(level, levels_[needed] + 1); });
    levels_[rank] = level;
    schedule_.levels = std::max<std::int64_t>(schedule_.levels, level + 1);
  }

  const int lanes = std::min(request.lanes, 1 << lane_bits);

  const std::int64_t work = t.stored.nnz + (row_work - 1) * t.size();
  const std::int64_t to_beat =
      request.must_use_all_lanes
          ? std::numeric_limits<std::int64_t>::max()
          : static_cast<std::int64_t>(static_cast<double>(work) * worthwhile_time);
  std::int64_t best = to_beat;
  if (lanes > 1 && work_of_a_launch + work / lanes < to_beat) {
    std::vector<std::uint32_t> tried(bins_.size());
    for (const std::int64_t most : step_works) {
      const std::int64_t capacity = std::min(most, divide_up(work, lanes));
      // Even full steps of this size, and so of any smaller, would lose.
      if (work / lanes + work / lanes / capacity * work_of_a_wait >= best) break;
      std::int64_t time = pack(t, lanes, capacity, best, tried);
      if (time < best && t.stored.nnz <= cached_entries)
        time += shared_lines(t, tried) * work_of_a_shared_line / lanes;
      if (time >= best) continue;
      best = time;
      bins_.swap(tried);
    }
  }
  list_tasks(best < to_beat ? lanes : 1);
  list_waits();
}

template <class Index>
void CpuScheduler<Index>::list_tasks(int lanes) {
  const int steps = step_of(*std::max_element(bins_.begin(), bins_.end())) + 1;
  schedule_.steps = steps;
  std::vector<CpuTask> of_bin(static_cast<std::size_t>(steps) * lanes);
  const auto task_of = [&](std::uint32_t bin) -> CpuTask& {
    return of_bin[static_cast<std::size_t>(lane_of(bin)) * steps + step_of(bin)];
  };
  for (std::int64_t rank = 0; rank < t_.size(); ++rank) {
    task_of(bins_[rank]).first_slot += 1;
    task_of(bins_[rank]).first_entry += t_.length(rank) + 1;
  }
  CpuTask next{};
  for (int lane = 0; lane < lanes; ++lane) {
    schedule_.lane_tasks.push_back(static_cast<std::int64_t>(schedule_.tasks.size()));
    for (int step = 0; step < steps; ++step) {
      const CpuTask size = std::exchange(task_of(bin_of(step, lane)), next);
      if (size.first_slot > 0) schedule_.tasks.push_back(next);
      next.first_slot += size.first_slot;
      next.first_entry += size.first_entry;
    }
  }
  schedule_.lane_tasks.push_back(static_cast<std::int64_t>(schedule_.tasks.size()));
  schedule_.tasks.push_back(next);
  for (std::int64_t rank = 0; rank < t_.size(); ++rank)
    ranks_[task_of(bins_[rank]).first_slot++] = static_cast<Index>(rank);
}

/// A task does not wait for what an earlier one of its lane has waited for.
template <class Index>
void CpuScheduler<Index>::list_waits() {
  const int lanes = schedule_.lanes();
  if (lanes == 1) return;
  std::vector<CpuTask>& tasks = schedule_.tasks;
  const auto tasks_before = [&](int lane, int step) {
    const auto is_before = [&](const CpuTask& task) {
      return step_of(bins_[ranks_[task.first_slot]]) < step;
    };
    const auto first = tasks.begin() + schedule_.lane_tasks[lane];
    return static_cast<int>(
        std::partition_point(first, tasks.begin() + schedule_.lane_tasks[lane + 1], is_before) -
        first);
  };
  for (int lane = 0; lane < lanes; ++lane) {
    std::vector<int> steps_needed(lanes);
    for (auto task = schedule_.lane_tasks[lane]; task < schedule_.lane_tasks[lane + 1]; ++task) {
      const std::vector<int> known = steps_needed;
      for (std::int64_t slot = tasks[task].first_slot; slot < tasks[task + 1].first_slot; ++slot) {
        for_each_needed(t_, ranks_[slot], [&](std::int64_t needed) {
          int& steps = steps_needed[lane_of(bins_[needed])];
          steps = std::max(steps, step_of(bins_[needed]) + 1);
        });
      }
      for (int other = 0; other < lanes; ++other) {
        if (other != lane && steps_needed[other] > known[other])
          schedule_.waits.push_back({other, tasks_before(other, steps_needed[other])});
      }
      tasks[task + 1].first_wait = static_cast<std::int64_t>(schedule_.waits.size());
    }
  }
}

template <class Index>
void CpuScheduler<Index>::interleave(int lane) {
  for (auto task = schedule_.lane_tasks[lane]; task < schedule_.lane_tasks[lane + 1]; ++task) {
    const std::int64_t last = schedule_.tasks[task + 1].first_slot;
    for (std::int64_t slot = schedule_.tasks[task].first_slot; slot < last; slot += window_rows)
      interleave_window(slot, std::min(slot + window_rows, last));
  }
}

/// Sorts by the level within the window, and then by length.
template <class Index>
void CpuScheduler<Index>::interleave_window(std::int64_t first, std::int64_t last) {
  constexpr std::uint64_t field = 16;
  static_assert(window_rows <= 1 << field);
  if (t_.stored.nnz > cached_entries && is_chained(t_, ranks_ + first, last - first)) return;
  std::array<std::uint64_t, window_rows> keys;
  Index ranks[window_rows];
  const std::int64_t count = last - first;
  const std::uint32_t bin = bins_[ranks_[first]];
  for (std::int64_t i = 0; i < count; ++i) {
    ranks[i] = ranks_[first + i];
    Index level = 0;
    for_each_needed(t_, ranks[i], [&](std::int64_t needed) {
      if (needed >= ranks_[first] && bins_[needed] == bin)
        level = std::max(level, levels_[needed] + 1);
    });
    levels_[ranks[i]] = level;
    const std::uint64_t length = std::min<std::int64_t>(t_.length(ranks[i]), (1 << field) - 1);
    keys[i] = (static_cast<std::uint64_t>(level) << field | length) << field | i;
  }
  std::sort(keys.begin(), keys.begin() + count);
  for (std::int64_t i = 0; i < count; ++i) ranks_[first + i] = ranks[keys[i] % (1U << field)];
}

template class CpuScheduler<std::int32_t>;
template class CpuScheduler<std::int64_t>;

}  // namespace spalier::detail
