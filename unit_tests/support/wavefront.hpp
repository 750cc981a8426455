// An execution space on the host that the library takes for a GPU with wavefronts of 64 lanes. It
// checks the logic of the kernels at that width, and nothing of a real device's memory model.
#pragma once

#include "lockstep.hpp"

#include <spalier/portable/launch.hpp>
#include <spalier/portable/polling.hpp>

#include <cstring>

namespace spalier::test {

struct Wavefront64 : Kokkos::Serial {
  static constexpr int lanes = 64;
  static const char* name() { return "Wavefront64"; }
  static int concurrency() { return 16 * lanes; }
};

}  // namespace spalier::test

namespace spalier::detail {

template <>
inline constexpr bool is_cpu<test::Wavefront64> = false;

template <>
struct LanePrimitives<test::Wavefront64> {
  static constexpr int width = test::Wavefront64::lanes;
  using Mask = std::uint64_t;

  static int id() { return test::lockstep::lane(); }
  static Mask ballot(bool vote) { return test::lockstep::ballot(vote); }
  static std::uint32_t shuffle_word(std::uint32_t word, int from) {
    return test::lockstep::shuffle(word, from);
  }
  static void barrier() { test::lockstep::barrier(); }
  static void team_barrier() { test::lockstep::team_barrier(); }
};

/// The ballot already lets the other groups run, so no lane need offer its core.
template <>
inline bool must_poll_again<test::Wavefront64>(bool is_waiting) {
  return test::lockstep::ballot(is_waiting) != 0;
}

}  // namespace spalier::detail

namespace spalier::test {

/// Takes the place of the library's launcher, by argument-dependent lookup.
template <class Kernel>
void for_each_group(const char* /*label*/, const Wavefront64& /*exec*/, std::int64_t groups,
                    const Kernel& kernel) {
  constexpr int team = detail::groups_per_team<Wavefront64, Kernel>;
  constexpr std::int64_t bytes = detail::round_up(Kernel::scratch_bytes, 16);
  static_assert(team * Wavefront64::lanes <= 1024 && team * bytes <= 63 << 10,
                "an AMD GPU has no room for this team");
  alignas(16) unsigned char scratch[team * bytes + 1];
  for (std::int64_t first = 0; first < groups; first += team) {
    std::memset(scratch, 0xA5, sizeof(scratch));
    lockstep::run_team(static_cast<int>(detail::min<std::int64_t>(team, groups - first)),
                       Wavefront64::lanes, [&](int rank) {
                         if constexpr (bytes == 0) {
                           kernel(first + rank);
                         } else {
                           kernel(first + rank, static_cast<void*>(scratch + rank * bytes));
                         }
                       });
  }
}

}  // namespace spalier::test
