#include <spalier/core/call.hpp>
#include <spalier/portable/kokkos.hpp>

#include <cstdio>

namespace spalier::detail {

Call::Call(const char* name)
    : name_(name),
      tracing_(settings().trace),
      in_region_(Kokkos::Profiling::profileLibraryLoaded()) {
  if (in_region_) Kokkos::Profiling::pushRegion(join("spalier::", name));
}

Call::~Call() {
  if (in_region_) Kokkos::Profiling::popRegion();
}

void Call::print(const std::string& text) const {
  // One write, so that the lines of several threads do not mix.
  std::fputs(join("spalier: ", name_, ": ", text, "\n").c_str(), stderr);
}

}  // namespace spalier::detail
