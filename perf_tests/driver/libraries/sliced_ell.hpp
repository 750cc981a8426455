// Sliced ELL as cuSPARSE takes it. cuSPARSE has no conversion to it, so this one runs on the device
// in two kernels, as a careful user's would.
#pragma once

#include "driver/contender.hpp"

#include <spalier/portable/scan.hpp>

#include <limits>

namespace spalier::bench {

/// A slice is `height` rows, stored column by column, and is as wide as its longest row. Padding
/// has the index -1 and the value 0. The last slice has its full height too.
template <class Value>
struct SlicedEll {
  int height;
  Kokkos::View<int*> offsets;  ///< the first slot of each slice, and then the number of slots
  Kokkos::View<int*> indices;
  Kokkos::View<Value*> values;

  std::size_t bytes() const {
    return (offsets.size() + indices.size()) * sizeof(int) + values.size() * sizeof(Value);
  }
};

/// A scan over the slices, and one more, which is empty.
struct PlaceSlices {
  using value_type = std::int64_t;

  std::int64_t rows;
  int height;
  const int* row_offsets;
  int* offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t slice, std::int64_t& slots, bool is_final) const {
    int width = 0;
    for (std::int64_t row = slice * height; row < (slice + 1) * height && row < rows; ++row)
      width = detail::max(width, row_offsets[row + 1] - row_offsets[row]);
    if (is_final) offsets[slice] = static_cast<int>(slots);
    slots += std::int64_t{width} * height;
  }
};

/// One thread fills the slots of one row, so that neighbouring threads write neighbouring slots.
template <class Value>
struct FillSlices {
  std::int64_t rows;
  int height;
  const int* row_offsets;
  const int* row_indices;
  const Value* row_values;
  const int* offsets;
  int* indices;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t slice = row / height;
    std::int64_t k = row < rows ? row_offsets[row] : 0;
    const std::int64_t end = row < rows ? row_offsets[row + 1] : 0;
    for (std::int64_t slot = offsets[slice] + row % height; slot < offsets[slice + 1];
         slot += height, ++k) {
      indices[slot] = k < end ? row_indices[k] : -1;
      values[slot] = k < end ? row_values[k] : Value(0);
    }
  }
};

/// The most slots with which sliced ELL may still beat CSR. A large matrix is bound by the bytes
/// that it moves, but a small one by the launch, whatever its padding.
inline std::int64_t most_useful_slots(std::int64_t nnz) {
  constexpr std::int64_t slots_per_entry = 4;
  constexpr std::int64_t small_slots = std::int64_t{1} << 22;
  return detail::max(slots_per_entry * nnz, small_slots);
}

/// `a` is zero-based. Throws Unsuited if it would take more than `most_slots`, or than an int
/// counts. Waits for the number of slots only.
template <class Value>
SlicedEll<Value> to_sliced_ell(const CsrMatrix<Value>& a, int height,
                               std::int64_t most_slots = std::numeric_limits<int>::max()) {
  const std::int64_t slices = (a.rows() + height - 1) / height;
  const Kokkos::View<int*> offsets = new_array<int>(slices + 1);
  const std::int64_t slots =
      detail::scan("bench::place_slices", Exec(), slices + 1,
                   PlaceSlices{a.rows(), height, a.offsets().data(), offsets.data()});
  if (slots > most_slots || slots > std::numeric_limits<int>::max())
    throw Unsuited(detail::join("sliced ELL would pad ", a.nnz(), " entries to ", slots, " slots"));
  SlicedEll<Value> sliced{height, offsets, new_array<int>(slots), new_array<Value>(slots)};
  detail::for_each(
      "bench::fill_slices", Exec(), slices * height,
      FillSlices<Value>{a.rows(), height, a.offsets().data(), a.indices().data(), a.values().data(),
                        offsets.data(), sliced.indices.data(), sliced.values.data()});
  return sliced;
}

}  // namespace spalier::bench
