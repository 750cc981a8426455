// The pieces under every operation: overlap, settings and allocation.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <cstdlib>
#include <random>
#include <set>

namespace spalier::test {
namespace {

TEST(Overlap, AgreesWithComparingEveryByte) {
  std::minstd_rand random(1);
  const std::vector<char> memory(2000);
  const auto draw = [&] {
    const std::int64_t size = std::int64_t{4} << random() % 3;
    return detail::Footprint{memory.data() + 4 * (random() % 40),
                             static_cast<std::int64_t>(random() % 12), size,
                             size * static_cast<std::int64_t>(random() % 8)};
  };
  int overlaps = 0;
  constexpr int trials = 20000;
  for (int trial = 0; trial < trials; ++trial) {
    const detail::Footprint a = draw();
    const detail::Footprint b = draw();
    const auto byte = [](const detail::Footprint& f, std::int64_t k) {
      return static_cast<const char*>(f.first) + k / f.size * f.step + k % f.size;
    };
    std::set<const char*> bytes;
    for (std::int64_t k = 0; k < a.count * a.size; ++k) bytes.insert(byte(a, k));
    bool expected = false;
    for (std::int64_t k = 0; k < b.count * b.size; ++k)
      expected = expected || bytes.count(byte(b, k)) > 0;
    ASSERT_EQ(detail::overlap(a, b), expected) << "trial " << trial;
    overlaps += expected ? 1 : 0;
  }
  EXPECT_GT(std::min(overlaps, trials - overlaps), trials / 10);
}

/// Reads the settings with one variable changed.
detail::Settings settings_with(const char* variable, const char* value) {
  const char* const before = std::getenv(variable);
  const std::shared_ptr<void> restore(
      nullptr, [variable, old = std::string(before != nullptr ? before : "")](void*) {
        setenv(variable, old.c_str(), 1);
      });
  setenv(variable, value, 1);
  return detail::read_settings();
}

TEST(Settings, ComeFromTheEnvironment) {
  EXPECT_TRUE(settings_with("SPALIER_LOG", "trace").trace);
  EXPECT_FALSE(settings_with("SPALIER_LOG", "").trace);
  EXPECT_TRUE(settings_with("SPALIER_CHECK", "1").check);
  EXPECT_FALSE(settings_with("SPALIER_CHECK", "0").check);
  EXPECT_EQ(settings_with("SPALIER_SIMD", "portable").simd, detail::InstructionSet::portable);
  EXPECT_EQ(settings_with("SPALIER_SIMD", "avx512").simd, detail::widest_instruction_set());
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "SPALIER_LOG=all (expected one of: off, trace)",
                     [] { settings_with("SPALIER_LOG", "all"); }));
}

TEST(Allocation, BeyondTheMemoryThrowsWithTheSizeAndLeavesTheDeviceUsable) {
  const DefaultExec exec;
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "huge: cannot allocate 1125899906842624 x 1 bytes",
                     [&] { detail::allocate<char>("huge", exec, std::int64_t{1} << 50); }));
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "beyond any memory",
                     [&] { detail::allocate<double>("huge", exec, std::int64_t{1} << 61); }));
  EXPECT_NO_THROW(validate(exec, on_device(small_matrix())));
}

}  // namespace
}  // namespace spalier::test
