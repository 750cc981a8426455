// Every lane-group kernel's launch against each NVIDIA card, without a GPU. A file that CMake
// writes from every_kernel.cpp.in has each operation's harness note its kernels.
#include "support/cards.hpp"
#include "warp.hpp"

#include <algorithm>

namespace spalier::test {
namespace {

/// The threads of a team that Kokkos admits (cuda_deduce_block_size): as many as the bounds state,
/// if the stated number of such teams fits a multiprocessor with its scratch.
int admitted_threads(const detail::LaunchBounds& bounds, int scratch_bytes, const KnownCard& card) {
  const int teams_by_scratch = card.scratch_bytes / (scratch_bytes + 1024);
  for (int threads = std::min(bounds.threads, 1024) / 32 * 32; threads > 0; threads -= 32) {
    if (std::min({card.threads / threads, card.teams, teams_by_scratch}) >= bounds.teams)
      return threads;
  }
  return 0;
}

TEST(Cards, TheLibraryKnowsEachOnesLimits) {
  for (const KnownCard& card : known_cards) {
    const detail::Card found = detail::card_of(card.capability);
    EXPECT_EQ(std::tuple(found.threads, found.teams, found.scratch_bytes),
              std::tuple(card.threads, card.teams, card.scratch_bytes))
        << card.name;
  }
}

TEST(Cards, EveryKindOfKernelIsNoted) {
  for (const char* name : {"SliceTileProduct", "CooProduct", "SolveTasks", "TeamRows"}) {
    EXPECT_TRUE(std::any_of(launches().begin(), launches().end(), [&](const Launch& launch) {
      return launch.kernel.find(name) != std::string::npos;
    })) << name;
  }
}

TEST(Cards, EveryKernelsBoundsFitTheCardThatItIsCompiledFor) {
  for (const Launch& launch : launches()) {
    EXPECT_LE(launch.needs.scratch_bytes, 48 << 10) << launch.kernel;  // the most that is static
    for (const KnownCard& target : known_cards) {
      const auto bounds = detail::launch_bounds(launch.needs, detail::card_of(target.capability));
      // Otherwise ptxas warns, and ignores them.
      EXPECT_LE(detail::round_up(bounds.threads, 32) * bounds.teams, target.threads)
          << target.name << ": " << launch.kernel;
    }
  }
}

TEST(Cards, KokkosAdmitsEveryKernelOnEveryCardWhicheverItIsCompiledFor) {
  for (const Launch& launch : launches()) {
    for (const KnownCard& target : known_cards) {
      const auto bounds = detail::launch_bounds(launch.needs, detail::card_of(target.capability));
      for (const KnownCard& card : known_cards) {
        const int threads =
            launch.is_elastic
                ? std::min(launch.needs.threads, detail::largest_team_on(card.threads, bounds)) /
                      32 * 32
                : launch.needs.threads;
        ASSERT_TRUE(threads > 0 &&
                    threads <= admitted_threads(bounds, launch.needs.scratch_bytes, card))
            << "compiled for " << target.name << ", run on " << card.name << ": " << launch.kernel;
      }
    }
  }
}

TEST(Cards, BoundsThatSuitOnlyAnH100WouldBeFound) {
  const KnownCard& l40s = known_cards[4];
  EXPECT_LT(admitted_threads({128, 16}, 0, l40s), 128);
  EXPECT_LT(admitted_threads({128, 10}, 16 << 10, l40s), 128);
}

}  // namespace
}  // namespace spalier::test
