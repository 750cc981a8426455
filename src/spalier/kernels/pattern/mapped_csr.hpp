// The entries of a matrix listed row by row, and the way back to their values.
#pragma once

#include <spalier/formats/matrix_ref.hpp>
#include <spalier/formats/selection.hpp>

namespace spalier::detail {

/// An entry's *origin* is the position of its value among the source's. The numbers past those
/// stand for values that the source does not store as they are.
struct OriginCodes {
  std::int64_t slots;  ///< the number of the source's values

  /// The 1 of a unit diagonal.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t unit() const { return slots; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t conjugate_of(std::int64_t origin) const {
    return origin + (slots + 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t real_part_of(std::int64_t origin) const {
    return origin + 2 * (slots + 1);
  }
  /// The origin from which one of those two was made.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t plain(std::int64_t origin) const {
    return origin - (origin >= real_part_of(0)   ? real_part_of(0)
                     : origin >= conjugate_of(0) ? conjugate_of(0)
                                                 : 0);
  }
  std::int64_t largest(Mirror mirror) const {
    return mirror == Mirror::hermitian ? real_part_of(unit()) : unit();
  }
};

template <class Index>
struct MappedCsr {
  CsrPattern<Index> pattern;   ///< points into `offsets` and `indices`, or into the source
  bool sorted = true;          ///< each row rises strictly
  PositionArray origins = {};  ///< empty if each entry's is its own position
  PositionArray offsets = {};
  Array<Index> indices = {};

  /// Allocates zero-based arrays, and leaves them unfilled. No origin is above `largest_origin`.
  template <class Exec>
  static MappedCsr allocated(const Exec& exec, std::int64_t rows, std::int64_t cols,
                             std::int64_t nnz, std::int64_t largest_origin, bool sorted) {
    const std::int64_t largest = max(nnz, largest_origin);
    MappedCsr result{{},
                     sorted,
                     PositionArray("spalier::list_entries::origins", exec, nnz, largest),
                     PositionArray("spalier::list_entries::offsets", exec, rows + 1, largest),
                     allocate<Index>("spalier::list_entries::indices", exec, nnz)};
    result.pattern = {rows, cols, nnz, result.offsets.reader(), result.indices.data()};
    return result;
  }
};

/// The caller's values, as the entries of a MappedCsr see them.
template <class Source>
struct ValueSource {
  /// The origins are positions in `array`, counted column by column.
  ValueSource(const StridedMatrix<const Source>& array, Positions entry_origins, bool conjugated)
      : values(array.data),
        run(array.rows),
        gap(array.cols > 1 ? array.col_stride - array.rows : 0),
        codes{array.rows * array.cols},
        origins(entry_origins),
        conjugate(conjugated) {}

  KOKKOS_FORCEINLINE_FUNCTION Source operator[](std::int64_t entry) const {
    const std::int64_t origin = origins.or_itself(entry);
    return origin < codes.slots ? stored(origin) : derived(origin);
  }

  KOKKOS_FORCEINLINE_FUNCTION Source stored(std::int64_t position) const {
    if (gap != 0) position += position / run * gap;
    return conjugate_if(conjugate, values[position]);
  }

  /// The value of an origin past the stored ones.
  KOKKOS_INLINE_FUNCTION Source derived(std::int64_t origin) const {
    if (codes.plain(origin) == codes.unit()) return value_cast<Source>(1.0F);
    const Source value = stored(codes.plain(origin));
    return origin < codes.real_part_of(0) ? conjugate_if(true, value) : real_part(value);
  }

  /// Whether entry k is simply values[k].
  bool is_as_stored() const {
    return origins.empty() && gap == 0 && !(is_complex<Source> && conjugate);
  }

  const Source* values;
  std::int64_t run;  ///< values that are adjacent, after which `gap` elements are skipped
  std::int64_t gap;
  OriginCodes codes;
  Positions origins;
  bool conjugate;
};

}  // namespace spalier::detail
