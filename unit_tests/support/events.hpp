// What Kokkos Tools sees while some work runs.
#pragma once

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#include <functional>

namespace spalier::test {

namespace hooks = Kokkos::Tools::Experimental;

struct Events {
  std::vector<std::string> regions;
  int open_regions = 0;
  std::vector<std::string> kernels;
  std::vector<std::string> allocations;
  int fences = 0;
};

inline Events& events() {
  static Events seen;
  return seen;
}

inline Events watch(const std::function<void()>& work) {
  events() = {};
  const auto kernel = [](const char* label, std::uint32_t, std::uint64_t*) {
    events().kernels.emplace_back(label);
  };
  hooks::set_push_region_callback([](const char* label) {
    events().regions.emplace_back(label);
    ++events().open_regions;
  });
  hooks::set_pop_region_callback([] { --events().open_regions; });
  hooks::set_begin_parallel_for_callback(kernel);
  hooks::set_begin_parallel_reduce_callback(kernel);
  hooks::set_begin_parallel_scan_callback(kernel);
  hooks::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
        events().allocations.emplace_back(label);
      });
  // Kokkos fences around each kernel for the sake of a tool, under a label of its own.
  hooks::set_begin_fence_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    events().fences += std::string(label).find("Tool") == std::string::npos ? 1 : 0;
  });
  work();
  hooks::set_callbacks({});
  return events();
}

inline void expect_labels(const Events& seen) {
  for (const auto& labels : {seen.kernels, seen.allocations}) {
    for (const std::string& label : labels)
      EXPECT_TRUE(label.rfind("spalier::", 0) == 0 || label.rfind("Kokkos::", 0) == 0) << label;
  }
}

}  // namespace spalier::test
