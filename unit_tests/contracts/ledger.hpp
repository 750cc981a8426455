// The library's allocations as Kokkos Tools sees them, of which one can be made to fail.
#pragma once

#include "support/device.hpp"
#include "support/events.hpp"

#include <map>

namespace spalier::test {

/// One at a time. It knows only what was allocated while it lived.
class Ledger {
 public:
  /// `failing` counts from 0.
  explicit Ledger(int failing = -1) : countdown_(failing) {
    current() = this;
    hooks::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle space, const char* label,
                                         const void* address, std::uint64_t bytes) {
      if (std::string_view(label).rfind("spalier::", 0) == 0)
        current()->add(space.name, label, address, bytes);
    });
    hooks::set_deallocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char*, const void* address, std::uint64_t bytes) {
          current()->held_ -= current()->live_.erase(address) * bytes;
        });
  }
  ~Ledger() {
    hooks::set_callbacks({});
    current() = nullptr;
  }
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  /// Of the allocation that was made to fail; empty if it has not come.
  const std::string& failed_label() const { return failed_; }
  std::uint64_t peak_bytes() const { return peak_; }

  std::vector<std::string> live_labels() const {
    std::vector<std::string> labels;
    labels.reserve(live_.size());
    for (const auto& allocation : live_) labels.push_back(allocation.second);
    return labels;
  }

 private:
  static Ledger*& current() {
    static Ledger* ledger = nullptr;
    return ledger;
  }

  void add(std::string_view space, const char* label, const void* address, std::uint64_t bytes) {
    if (countdown_-- != 0) {
      live_[address] = label;
      peak_ = std::max(peak_, held_ += bytes);
      return;
    }
    // Kokkos calls the hook once it has the memory, which nothing owns yet.
    failed_ = label;
    const auto free_in = [&](auto memory) { memory.deallocate(const_cast<void*>(address), bytes); };
    if (space == Kokkos::HostSpace::name()) free_in(Kokkos::HostSpace());
    if (space != Kokkos::HostSpace::name()) free_in(DefaultExec::memory_space());
    throw std::bad_alloc();
  }

  int countdown_;
  std::string failed_;
  std::map<const void*, std::string> live_;
  std::uint64_t held_ = 0;
  std::uint64_t peak_ = 0;
};

/// Frees the scratch memory that the instance keeps, so that a Ledger sees all that the next one
/// needs, whichever calls came before it.
template <class Exec>
void empty_the_workspace(const Exec& exec) {
  exec.fence();
  detail::instance_state(exec).workspace = {};
  detail::instance_state(exec).lent_scratch = {};
}

}  // namespace spalier::test
