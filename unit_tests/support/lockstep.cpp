#include "lockstep.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/fixedsize_stack.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace spalier::test::lockstep {
namespace {

using boost::context::fiber;

enum class Stop { ballot, shuffle, barrier, team_barrier, end };

/// Fibres are reused, since making one costs more than most kernels.
struct Lane {
  fiber suspended;
  int id = 0;
  int rank = 0;
  Stop stop = Stop::end;
  std::uint32_t word = 0;
  int from = 0;
  std::uint64_t result = 0;
};

class Scheduler {
 public:
  Lane& current() { return *current_; }

  /// Called by a lane, which hands over to the next of its group, or if none is left to `step`.
  std::uint64_t stop(Stop reason, std::uint32_t word = 0, int from = 0) {
    Lane& me = *current_;
    me.stop = reason;
    me.word = word;
    me.from = from;
    hand_over(me.suspended, ++turn_ < width_ ? take_turn() : stepping_);
    return me.result;
  }

  void run(int groups, int width, const std::function<void(int)>& work) {
    work_ = &work;
    width_ = width;
    for (int thread = 0; thread < groups * width; ++thread) {
      Lane& lane = lanes_.at(thread);
      if (!lane.suspended || lane.stop != Stop::end) start(lane);
      lane.id = thread % width;
      lane.rank = thread / width;
    }
    std::vector<Stop> stops(groups, Stop::barrier);
    const auto count = [&](Stop stop) { return std::count(stops.begin(), stops.end(), stop); };
    while (count(Stop::end) < groups) {
      const bool all_arrived = count(Stop::end) + count(Stop::team_barrier) == groups;
      for (int rank = 0; rank < groups; ++rank) {
        if (stops[rank] == Stop::end || (stops[rank] == Stop::team_barrier && !all_arrived))
          continue;
        stops[rank] = step(&lanes_[rank * width]);
      }
    }
  }

 private:
  static constexpr std::size_t most_threads = 1024;
  static constexpr std::size_t stack_bytes = (64 << 10) + 192;  // odd, to spread over the cache

  void start(Lane& lane) {
    lane.suspended = fiber(std::allocator_arg, boost::context::fixedsize_stack(stack_bytes),
                           [this](fiber&& previous) -> fiber { serve(std::move(previous)); });
  }

  /// Suspends the running fibre in `from`. Only the fibre that is resumed can store it there.
  void hand_over(fiber& from, fiber& to) {
    left_ = &from;
    fiber previous = std::move(to).resume();
    *left_ = std::move(previous);
  }

  fiber& take_turn() {
    current_ = group_ + (turn_ ^ flip_);
    return current_->suspended;
  }

  [[noreturn]] void serve(fiber&& previous) {
    *left_ = std::move(previous);
    for (;;) {
      (*work_)(current_->rank);
      stop(Stop::end);
    }
  }

  /// Takes a group to its next collective call, and completes that.
  Stop step(Lane* group) {
    // A kernel that lacks a barrier works in one order of the lanes at most.
    random_ = random_ * 1664525U + 1013904223U;
    const int width = width_;
    flip_ = (random_ >> 31U) != 0 ? width - 1 : 0;
    group_ = group;
    turn_ = 0;
    hand_over(stepping_, take_turn());
    std::uint64_t votes = 0;
    for (int id = 0; id < width; ++id) {
      if (group[id].stop != group[0].stop)
        throw std::logic_error("the lanes of a group have parted");
      votes |= std::uint64_t{group[id].word & 1U} << id;
    }
    for (int id = 0; id < width; ++id)
      group[id].result =
          group[0].stop == Stop::ballot ? votes : group[group[id].from & (width - 1)].word;
    return group[0].stop;
  }

  std::vector<Lane> lanes_{most_threads};
  Lane* group_ = nullptr;
  Lane* current_ = nullptr;
  int width_ = 0;
  int turn_ = 0;
  int flip_ = 0;
  fiber stepping_;
  fiber* left_ = nullptr;
  const std::function<void(int)>* work_ = nullptr;
  std::uint32_t random_ = 0;
};

/// Never destroyed, since its fibres never end.
Scheduler& scheduler = *new Scheduler;

}  // namespace

void run_team(int groups, int width, const std::function<void(int)>& work) {
  scheduler.run(groups, width, work);
}

int lane() { return scheduler.current().id; }
std::uint64_t ballot(bool vote) { return scheduler.stop(Stop::ballot, vote ? 1 : 0); }
std::uint32_t shuffle(std::uint32_t word, int from) {
  return static_cast<std::uint32_t>(scheduler.stop(Stop::shuffle, word, from));
}
void barrier() { scheduler.stop(Stop::barrier); }
void team_barrier() { scheduler.stop(Stop::team_barrier); }

}  // namespace spalier::test::lockstep
