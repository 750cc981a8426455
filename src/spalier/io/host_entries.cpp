#include <spalier/io/entry_writer.hpp>
#include <spalier/io/host_entries.hpp>

namespace spalier::detail {
namespace {

/// Calls use(T()) with the value type that `kind` names.
template <class Use>
auto with_type_of(ValueKind kind, const Use& use) {
  if (kind == ValueKind::real32) return use(float());
  if (kind == ValueKind::real64) return use(double());
  if (kind == ValueKind::complex32) return use(Kokkos::complex<float>());
  if (kind == ValueKind::complex64) return use(Kokkos::complex<double>());
  if (kind == ValueKind::half) return use(half_t());
  return kind == ValueKind::bhalf ? use(bhalf_t()) : use(ComplexHalf());
}

template <class T>
T stored_at(const unsigned char* address) {
  return address != nullptr ? *reinterpret_cast<const T*>(address) : value_cast<T>(1.0F);
}

}  // namespace

HostEntries::HostEntries(const UntypedMatrix& source, const ReadBytes& read) : a_(source) {
  if (!read) return;
  const auto fetch = [&](const void* from, std::int64_t bytes) -> const unsigned char* {
    if (from == nullptr || bytes == 0) return nullptr;
    copies_.push_back(allocate<unsigned char>("spalier::host_copy", OnHost(), bytes));
    read(static_cast<const unsigned char*>(from), copies_.back().data(), bytes);
    return copies_.back().data();
  };
  const auto fetch_positions = [&](Positions& array, std::int64_t count) {
    array.data = fetch(array.data, count * (array.wide ? 8 : 4));
  };
  fetch_positions(a_.offsets, lines() + 1);
  if (a_.nnz == 0) return;
  fetch_positions(a_.row_indices, a_.nnz);
  fetch_positions(a_.indices, a_.format == Format::ell
                                  ? (a_.nnz / a_.rows - 1) * a_.index_stride + a_.rows
                                  : a_.nnz / block_size());
  const auto& v = a_.values;
  a_.values.data = fetch(
      v.data, ((v.rows - 1) * v.row_stride + (v.cols - 1) * v.col_stride + 1) * size_of(a_.kind));
}

void HostEntries::each_entry(const Visit& visit) const {
  const std::optional<Selection>& triangle = a_.adaptors.triangle;
  const std::int64_t size = min(a_.rows, a_.cols);
  each_stored([&](std::int64_t row, std::int64_t column, const unsigned char* value) {
    if (a_.adaptors.op.transpose != a_.is_flipped()) std::swap(row, column);
    if (!triangle || triangle->has(row, column, size)) visit(row, column, value);
  });
  for (std::int64_t row = 0; a_.adaptors.has_unit_diagonal() && row < size; ++row)
    visit(row, row, nullptr);
}

void HostEntries::write_coordinates(const TextSink& sink, bool reversed) const {
  const std::int64_t rows = a_.adaptors.rows_of(a_);
  const std::int64_t cols = a_.adaptors.cols_of(a_);
  std::int64_t count = 0;
  each_entry([&](std::int64_t, std::int64_t, const unsigned char*) { ++count; });
  with_type_of(a_.kind, [&](auto type) {
    using T = decltype(type);
    const bool is_pattern = a_.values.data == nullptr && a_.nnz > 0;
    const bool mirrors = a_.adaptors.mirrors();
    const bool is_hermitian =
        mirrors && a_.adaptors.mirror == Mirror::hermitian && is_complex<T> && !is_pattern;
    EntryWriter writer(sink, rows, cols, count, is_pattern ? 0 : parts_in<T>,
                       is_hermitian ? "hermitian"
                       : mirrors    ? "symmetric"
                                    : "general");
    each_entry([&](std::int64_t row, std::int64_t column, const unsigned char* address) {
      T value = conjugate_if(a_.adaptors.op.conjugate && address != nullptr, stored_at<T>(address));
      if (is_hermitian)
        value = row == column ? real_part(value) : conjugate_if(row < column, value);
      if (mirrors && row < column) std::swap(row, column);
      writer.add(reversed ? rows - 1 - row : row, reversed ? cols - 1 - column : column,
                 [&](int part) { return part_of(value, part); });
    });
    writer.flush();
  });
}

void HostEntries::write_array(const TextSink& sink) const {
  with_type_of(a_.kind, [&](auto type) {
    using T = decltype(type);
    EntryWriter writer(sink, a_.rows, a_.cols, /*entries=*/std::nullopt, parts_in<T>);
    for (std::int64_t k = 0; k < a_.nnz; ++k) {
      const T value = stored_at<T>(value_at(k % a_.rows, k / a_.rows));
      writer.add([&](int part) { return part_of(value, part); });
    }
    writer.flush();
  });
}

const unsigned char* HostEntries::value_at(std::int64_t i, std::int64_t j) const {
  if (a_.values.data == nullptr) return nullptr;
  return a_.values.data + (i * a_.values.row_stride + j * a_.values.col_stride) * size_of(a_.kind);
}

void HostEntries::each_stored(const Visit& visit) const {
  if (!a_.offsets.empty()) return each_compressed(visit);
  const auto is_zero = [&](const unsigned char* address) {
    return with_type_of(a_.kind, [&](auto type) {
      return value_cast<Kokkos::complex<double>>(stored_at<decltype(type)>(address)) == 0.0;
    });
  };
  // Positions reads an index of -1 as a number beyond any row or column, or below 0.
  const auto visit_unless_skipped = [&](std::int64_t row, std::int64_t column,
                                        const unsigned char* value) {
    if (row >= 0 && row < a_.rows && column >= 0 && column < a_.cols) visit(row, column, value);
  };
  for (std::int64_t k = 0; k < a_.nnz; ++k) {
    if (a_.format != Format::ell && !a_.indices.empty()) {
      visit_unless_skipped(a_.row_indices.empty() ? 0 : a_.row_indices[k], a_.indices[k],
                           value_at(k));
      continue;
    }
    const std::int64_t row = k % a_.rows;
    const std::int64_t slot = k / a_.rows;
    if (a_.format == Format::ell) {
      visit_unless_skipped(row, a_.indices[slot * a_.index_stride + row], value_at(row, slot));
    } else if (!is_zero(value_at(row, slot))) {
      visit(row, slot, value_at(row, slot));
    }
  }
}

void HostEntries::each_compressed(const Visit& visit) const {
  const Block block = a_.block;
  for (std::int64_t line = 0; line < lines(); ++line) {
    for (std::int64_t k = a_.offsets[line]; k < a_.offsets[line + 1]; ++k) {
      for (int place = 0; place < block_size(); ++place) {
        const int i = block.row_major ? place / block.width : place % block.height;
        const int j = block.row_major ? place % block.width : place / block.height;
        visit(line * block.height + i, a_.indices[k] * block.width + j,
              value_at(k * block_size() + place));
      }
    }
  }
}

}  // namespace spalier::detail
