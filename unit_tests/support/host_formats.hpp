// Test matrices in each format, without types or Views, and the reference conversions.
#pragma once

#include "host_matrix.hpp"

#include <spalier/formats/adaptors.hpp>
#include <spalier/formats/matrix_shape.hpp>
#include <spalier/formats/selection.hpp>

#include <optional>
#include <ostream>

namespace spalier::test {

using detail::Format;
using detail::Mirror;
using Integers = std::vector<std::int64_t>;

inline constexpr Format all_formats[] = {Format::csr, Format::csc, Format::coo, Format::ell,
                                         Format::bsr};

/// The arrays of a format, zero-based.
struct HostStored {
  Format format = Format::csr;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Block block = {};
  Integers offsets = {};
  Integers row_indices = {};
  Integers indices = {};  ///< for ELL column by column, with -1 for padding
  Numbers values = {};
  int gap = 0;  ///< elements that are no part of the matrix: after ELL's columns, before COO's rows
  /// Slots that a compressed format's arrays get on the device, outside the window of its offsets.
  int spare_before = 0;
  int spare_after = 0;

  bool has_spare_slots() const { return spare_before + spare_after > 0; }

  /// Every stored entry, row by row, and within a row in the order of storage. `positions` gets the
  /// place of each among the values.
  HostMatrix entries(Integers* positions = nullptr) const;
  /// Whether it could promise Order::sorted.
  bool is_sorted() const;
  bool operator==(const HostStored& other) const;
};

std::ostream& operator<<(std::ostream& out, const HostStored& a);

/// A way to store a test matrix.
struct Storage {
  Format format;
  Block block = {};
  /// COO in a random order, and misaligned. ELL with its padding anywhere, NaN under it, and gaps
  /// between its columns. The others with spare slots.
  bool awkward = false;
};

HostStored csr(const HostMatrix& a);

/// Puts none, a few or several tiles of spare slots on each side, by the number of entries. A
/// matrix on null arrays gets none.
HostStored with_spare_slots(HostStored a);

/// The arrays as the device gets them. The spare slots hold `guard`, and indices that would do
/// harm.
HostStored with_spare_slots_filled(HostStored a);

/// The reverse. Throws if a spare slot has another value.
HostStored without_spare_slots(HostStored a);

/// For BSR, each entry of `a` becomes a block of its multiples, so the matrix grows.
HostStored store(const HostMatrix& a, const Storage& storage);

/// Every format, in each of its kinds.
const std::vector<Storage>& all_storages();

/// Squares of 2 to 8, and oblong blocks, each in both orders.
std::vector<Block> awkward_blocks();

std::int64_t longest_row(const HostMatrix& a);

/// Whether `a`, stored so, is small enough for a quick test.
bool suits(const HostMatrix& a, const Storage& storage);

/// Any shape up to 70 x 70, with empty and long rows; for odd seeds, unsorted and with repeats.
HostMatrix random_matrix(unsigned seed, bool complex);

struct TrianglePart {
  bool lower;
  Diagonal diagonal;
};

/// `op`, then a triangle of that, and then the whole matrix that this defines.
struct Adaptation {
  Op op = Op::normal;
  std::optional<TrianglePart> triangle = {};
  Mirror mirror = Mirror::none;
};

std::ostream& operator<<(std::ostream& out, const Adaptation& adaptation);

/// Each op alone, and each kind of triangle and of mirror under some op.
const std::vector<Adaptation>& all_adaptations();

/// What to_csr must give: sorted, with repeats added up.
HostMatrix reference_conversion(const HostMatrix& a, const Adaptation& adaptation);

/// What the conversion of a sorted matrix to a format must give.
HostStored reference_format(const HostMatrix& sorted, Format format, Block block = {});

/// Row by row.
Numbers dense_of(const HostMatrix& a);

}  // namespace spalier::test
