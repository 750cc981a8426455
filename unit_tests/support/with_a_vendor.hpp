// An operation's fixture for the calls that a vendor must take. The sweeps let it refuse any call.
#pragma once

#include "harness.hpp"
#include "host_formats.hpp"

namespace spalier::test {

template <class Fixture>
class WithAVendor : public Fixture {
 protected:
  void SetUp() override {
    const HarnessFacts& facts = Fixture::harness();
    if (facts.vendor == nullptr || !facts.one_value_type || !facts.vendor_takes_widths())
      GTEST_SKIP() << "no vendor takes these types";
  }

  /// A small matrix in each format that the vendor takes with these types.
  static std::vector<HostStored> ordinary_matrices() {
    const HostMatrix a = Fixture::with_whole_values(mixed_rows(40, 64));
    std::vector<HostStored> all{store(a, {Format::csr}), store(a, {Format::coo})};
    if (!Fixture::harness().wide_indices) all.push_back(store(a, {Format::bsr, {2, 2, true}}));
    return all;
  }
};

}  // namespace spalier::test
