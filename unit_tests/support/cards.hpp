// NVIDIA's cards from the V100 on, with the limits of the CUDA programming guide's table. It is
// kept apart from the library's own table, which it checks.
#pragma once

namespace spalier::test {

/// The limits are those of one multiprocessor.
struct KnownCard {
  const char* name;
  int capability;
  int threads;
  int teams;
  int scratch_bytes;
};

inline constexpr KnownCard known_cards[] = {
    {"V100", 70, 2048, 32, 96 << 10},   {"T4", 75, 1024, 16, 64 << 10},
    {"A100", 80, 2048, 32, 164 << 10},  {"A10", 86, 1536, 16, 100 << 10},
    {"L40S", 89, 1536, 24, 100 << 10},  {"H100", 90, 2048, 32, 228 << 10},
    {"B200", 100, 2048, 32, 228 << 10}, {"RTX5090", 120, 1536, 24, 100 << 10}};

}  // namespace spalier::test
