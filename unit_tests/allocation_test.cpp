// What every call does with memory: it labels it, survives its lack, and gives it back.
#include "support/every_call.hpp"
#include "support/expect_error.hpp"
#include "support/ledger.hpp"

namespace spalier::test {
namespace {

/// False if the call made fewer allocations.
bool fail_allocation(const NamedCall& call, int number) {
  const Ledger ledger(number);
  const testing::AssertionResult threw =
      throws(ErrorCode::out_of_memory, ": cannot allocate", [&] { call.run(); });
  if (ledger.failed_label().empty()) return false;
  EXPECT_TRUE(threw) << ledger.failed_label();
  for (const std::string& label : ledger.live_labels())
    EXPECT_TRUE(label == "spalier::workspace" || label == "spalier::solve::analysis")
        << label << " leaked";
  return true;
}

TEST(Allocation, EachOneThatFailsThrowsOutOfMemoryAndTheNextCallWorks) {
  for (const HostMatrix& pattern : {stencil(6), chain_with_a_full_row(2200)}) {
    for (const NamedCall& call : every_call({}, pattern)) {
      if (!call.builds) continue;
      SCOPED_TRACE(call.name);
      const std::vector<double> expected = call.run()();
      int failures = 0;
      for (; fail_allocation(call, failures); ++failures)
        ASSERT_TRUE(call.run()() == expected) << "after allocation " << failures;
      EXPECT_GT(failures, 0);
    }
  }
}

TEST(Labels, EveryKernelAndAllocationHasOne) {
  for (const HostMatrix& pattern : {stencil(14), chain_with_a_full_row(9000)}) {
    for (const NamedCall& call : every_call({}, pattern)) {
      SCOPED_TRACE(call.name);
      const Events seen = watch([&] { call.run(); });
      EXPECT_FALSE(seen.regions.empty());
      expect_labels(seen);
    }
  }
}

/// Prints how many allocations outlive the calls, and how many Kokkos.
[[noreturn]] void finalize_after_every_call() {
  const Ledger ledger;
  for (const Backend backend :
       {Backend::native, vendor_of() != nullptr ? Backend::vendor : Backend::native}) {
    for (const NamedCall& call : every_call({}, chain_with_a_full_row(9000), backend)) call.run()();
  }
  const std::size_t kept = ledger.live_labels().size();
  Kokkos::finalize();
  std::fprintf(stderr, "%zu kept, %zu leaked\n", kept, ledger.live_labels().size());
  std::_Exit(0);
}

TEST(Allocation, NoneOutlivesKokkos) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";  // a new process
  EXPECT_EXIT(finalize_after_every_call(), testing::ExitedWithCode(0),
              "[1-9][0-9]* kept, 0 leaked");
}

}  // namespace
}  // namespace spalier::test
