// The three shapes of kernel launch: per item, per lane group, and per CPU thread.
#pragma once

#include <spalier/portable/cards.hpp>
#include <spalier/portable/kokkos.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail {

/// Without this hint, a kernel with many arguments would get them through constant memory, which
/// waits.
using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

template <class Exec>
using Range = Kokkos::RangePolicy<typename Exec::execution_space, Kokkos::IndexType<std::int64_t>,
                                  LightWeight>;

/// Runs kernel(i) for each i in [0, count).
template <class Exec, class Kernel>
void for_each(const char* label, const Exec& exec, std::int64_t count, const Kernel& kernel) {
  if (count > 0) Kokkos::parallel_for(label, Range<Exec>(exec, 0, count), kernel);
}

/// A thread takes a few items, a block of threads apart.
template <class Kernel>
struct FewItems {
  static constexpr int items = 4;
  static constexpr int apart = 128;

  Kernel kernel;
  std::int64_t count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t within = thread & (apart - 1);
    const std::int64_t first = (thread - within) * items + within;
    SPALIER_UNROLL
    for (int k = 0; k < items; ++k) {
      if (first + k * apart < count) kernel(first + k * apart);
    }
  }
};

/// for_each, for a kernel that moves only a few bytes. With a thread for each item, a GPU would be
/// bound by the rate at which it starts them.
template <class Exec, class Kernel>
void for_each_light(const char* label, const Exec& exec, std::int64_t count, const Kernel& kernel) {
  if constexpr (is_cpu<Exec>) {
    for_each(label, exec, count, kernel);
  } else {
    using Few = FewItems<Kernel>;
    for_each(label, exec, divide_up(count, Few::items * Few::apart) * Few::apart,
             Few{kernel, count});
  }
}

/// Runs work(part) for each part on a CPU. A part always gets the same thread, so memory stays
/// near the thread that first touched it. A single part runs on the calling thread.
template <class Exec, class Work>
void for_each_part(const char* label, const Exec& exec, int parts, const Work& work) {
  if (parts == 1) {
    work(0);
  } else {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, parts).set_chunk_size(1), work);
  }
}

/// Where part `part` of `parts` equal shares of `total` begins.
constexpr std::int64_t share_begin(std::int64_t total, int part, int parts) {
  return total / parts * part + total % parts * part / parts;
}

/// The base of a lane-group kernel, which may redefine each constant.
struct GroupKernel {
  /// Memory that the lanes of one group share.
  static constexpr int scratch_bytes = 0;
  /// Lane groups in a team (see groups_in_team). They share an L1 cache, and their scratch is
  /// adjacent; but a team holds its place until its slowest group is done.
  static constexpr int team_groups = 4;
  /// Lane groups that should fit one multiprocessor, which caps the registers of a thread. A card
  /// that holds fewer gets fewer (see cards.hpp).
  static constexpr int resident_groups = 16;
};

template <class Exec, class Kernel>
inline constexpr int groups_per_team = groups_in_team<Exec>(Kernel::team_groups);

/// A lane group's place in a team whose groups work together and pool their scratch, as a Shared.
template <class Exec, int team_groups, class Shared>
struct TeamMember {
  static constexpr int groups = groups_in_team<Exec>(team_groups);
  static constexpr int threads = groups * Lanes<Exec>::width;
  static constexpr int scratch_bytes = (sizeof(Shared) + 16 * groups - 1) / (16 * groups) * 16;

  KOKKOS_FORCEINLINE_FUNCTION TeamMember(std::int64_t group, void* scratch)
      : team(static_cast<std::int64_t>(static_cast<std::uint64_t>(group) / groups)),
        rank(static_cast<int>(group - team * groups)),
        thread(rank * Lanes<Exec>::width + Lanes<Exec>::id()),
        shared(*reinterpret_cast<Shared*>(static_cast<char*>(scratch) - rank * scratch_bytes)) {}

  std::int64_t team;
  int rank;
  int thread;
  Shared& shared;
};

/// Kokkos launches a block per team, but wraps the call in a loop over the league. Left standing,
/// that loop has the compiler hoist values out of it, until registers spill. An exit instruction
/// always removes it, but costs a short kernel up to 10%. A hint costs nothing, but the compiler
/// may not take it in a long one. A kernel asks for the hint with `using IsShort = void`.
template <class Kernel, class = void>
inline constexpr bool is_short_kernel = false;
template <class Kernel>
inline constexpr bool is_short_kernel<Kernel, typename Kernel::IsShort> = true;

/// A kernel whose lane groups never meet may say `using IsElastic = void`. Its teams then shrink on
/// a card that has no room for them.
template <class Kernel, class = void>
inline constexpr bool is_elastic_kernel = false;
template <class Kernel>
inline constexpr bool is_elastic_kernel<Kernel, typename Kernel::IsElastic> = true;

/// A lane group's scratch. It is sized at compile time, since Kokkos's scratch allocator would cost
/// every thread instructions.
template <class Kernel>
struct alignas(16) GroupScratch {
  unsigned char bytes[max(Kernel::scratch_bytes, 1)];
};

/// What a kernel needs of an NVIDIA card, where a lane group is a warp.
template <class Kernel>
inline constexpr TeamNeeds needs_of = {
    32 * Kernel::team_groups,
    Kernel::team_groups* static_cast<int>(round_up(Kernel::scratch_bytes, 16)),
    Kernel::resident_groups / Kernel::team_groups};

/// Runs a kernel on a back end whose lane groups are one thread.
template <class Kernel>
struct LoneLaneLauncher {
  Kernel kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    if constexpr (Kernel::scratch_bytes == 0) {
      kernel(group);
    } else {
      GroupScratch<Kernel> scratch;
      kernel(group, static_cast<void*>(&scratch));
    }
  }
};

template <class Exec, class Kernel, bool may_shrink>
struct GroupLauncher {
  Kernel kernel;
  std::int64_t groups;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_short_kernel<Kernel>) {
      __builtin_assume(static_cast<int>(team.league_rank() + gridDim.x) >= team.league_size());
      run(team);
    } else {
      run(team);
      asm volatile("exit;");
      __builtin_unreachable();
    }
#else
    run(team);
#endif
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team) const {
    // The shuffle shows the compiler that the rank, and each branch on it, is the same in all
    // lanes.
    const int rank = Lanes<Exec>::shuffle(static_cast<int>(team.team_rank()), 0);
    const int size =
        may_shrink ? static_cast<int>(team.team_size()) : groups_per_team<Exec, Kernel>;
    const std::int64_t group = std::int64_t{team.league_rank()} * size + rank;
    if (group >= groups) return;
    if constexpr (Kernel::scratch_bytes == 0) {
      kernel(group);
    } else {
#if SPALIER_IN_DEVICE_PASS
      __shared__
#endif
          GroupScratch<Kernel>
              scratch[groups_per_team<Exec, Kernel>];
      kernel(group, static_cast<void*>(&scratch[rank]));
    }
  }
};

template <int bound_threads, int bound_teams, bool may_shrink, class Exec, class Kernel>
void launch_teams(const char* label, const Exec& exec, std::int64_t groups, int team,
                  const Kernel& kernel) {
  using Policy =
      Kokkos::TeamPolicy<Exec, LightWeight, Kokkos::LaunchBounds<bound_threads, bound_teams>>;
  Kokkos::parallel_for(
      label, Policy(exec, static_cast<int>(divide_up(groups, team)), team, Lanes<Exec>::width),
      GroupLauncher<Exec, Kernel, may_shrink>{kernel, groups});
}

/// Runs kernel(group), or kernel(group, scratch), on all lanes of each of `groups` lane groups.
template <class Exec, class Kernel>
void for_each_group(const char* label, const Exec& exec, std::int64_t groups,
                    const Kernel& kernel) {
  constexpr int team = groups_per_team<Exec, Kernel>;
  if constexpr (Lanes<Exec>::width == 1) {
    for_each(label, exec, groups, LoneLaneLauncher<Kernel>{kernel});
  } else if (groups > 0) {
    // HIP reads the second bound as wavefronts on each SIMD unit, for which no kernel is tuned.
    launch_teams<team * Lanes<Exec>::width, 1, false>(label, exec, groups, team, kernel);
  }
}

#ifdef KOKKOS_ENABLE_CUDA
/// Kokkos's CUDA back end allocates zero bytes at every team launch until an instance has once been
/// asked for team scratch. That is a driver call in each product, and tools see it as an
/// allocation. So this asks, if the instance has none yet.
void prime_team_scratch(const Kokkos::Cuda& exec);

template <class Kernel>
void for_each_group(const char* label, const Kokkos::Cuda& exec, std::int64_t groups,
                    const Kernel& kernel) {
  constexpr TeamNeeds needs = needs_of<Kernel>;
  constexpr LaunchBounds bounds = launch_bounds(needs, card_of(target_capability));
  constexpr bool may_shrink = needs.threads > largest_team_on(smallest_card.threads, bounds);
  static_assert(is_elastic_kernel<Kernel> || !may_shrink, "some card has no room for this team");
  static_assert(bounds.teams * needs.scratch_bytes < smallest_card.scratch_bytes,
                "some card has no room for this team's scratch");
  if (groups == 0) return;
  prime_team_scratch(exec);
  const int threads = min(
      needs.threads, largest_team_on(exec.cuda_device_prop().maxThreadsPerMultiProcessor, bounds));
  launch_teams<bounds.threads, bounds.teams, may_shrink>(label, exec, groups, threads / 32, kernel);
}
#endif

}  // namespace spalier::detail
