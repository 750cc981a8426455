// Copies a Tpetra::RowMatrix that shows only its rows, as the filters of AdditiveSchwarz do.
#pragma once

#include <spalier/copy_to.hpp>
#include <spalier/interop/tpetra/local_matrix.hpp>

namespace spalier::detail::ifpack2 {

/// This rank's rows, on the device.
template <class Rows, class Types = TpetraTypes<Rows>>
typename Types::Csr copy_rows(const Rows& a) {
  using Local = typename Types::Local;
  using Value = typename Types::Value;
  const auto rows = static_cast<Local>(local_size(*a.getRowMap()));
  std::size_t longest = 0;
  std::int64_t room = 0;
  for (Local row = 0; row < rows; ++row) {
    const std::size_t length = a.getNumEntriesInLocalRow(row);
    longest = std::max(longest, length);
    room += static_cast<std::int64_t>(length);
  }
  const auto offsets =
      allocate_view<typename Types::Offset>("spalier::offsets", OnHost(), rows + 1);
  const auto indices = allocate_view<Local>("spalier::indices", OnHost(), room);
  const auto values = allocate_view<Value>("spalier::values", OnHost(), room);
  typename Rows::nonconst_local_inds_host_view_type row_indices("spalier::row", longest);
  typename Rows::nonconst_values_host_view_type row_values("spalier::row", longest);
  offsets(0) = 0;
  for (Local row = 0; row < rows; ++row) {
    std::size_t length = 0;
    a.getLocalRowCopy(row, row_indices, row_values, length);
    std::copy_n(row_indices.data(), length, indices.data() + offsets(row));
    std::copy_n(row_values.data(), length, values.data() + offsets(row));
    offsets(row + 1) = offsets(row) + length;
  }
  using Memory = typename Types::Exec::memory_space;
  return {rows, rows, Kokkos::create_mirror_view_and_copy(Memory(), offsets),
          Kokkos::create_mirror_view_and_copy(Memory(), indices),
          Kokkos::create_mirror_view_and_copy(Memory(), values)};
}

}  // namespace spalier::detail::ifpack2
