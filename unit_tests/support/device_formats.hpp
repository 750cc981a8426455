// Moves test matrices of every format to the device and back.
#pragma once

#include "device.hpp"
#include "stored_matrices.hpp"

#include <variant>

namespace spalier::test {

/// What a harness promises of a matrix: half of the sorted ones say so.
template <class Matrix>
Order promised_order(const Matrix& a, Base base) {
  return base == Base::zero && a.is_sorted() ? Order::sorted : Order::unknown;
}

template <class Exec, class Value, class Index = int, class Offset = Index>
struct OnDevice {
  using Memory = typename Exec::memory_space;
  using Csr = CsrMatrix<Value, Index, Offset, Memory>;
  using Csc = CscMatrix<Value, Index, Offset, Memory>;
  using Coo = CooMatrix<Value, Index, Memory>;
  using Ell = EllMatrix<Value, Index, Memory>;
  using Bsr = BsrMatrix<Value, Index, Offset, Memory>;
  using Any = std::variant<Csr, Csc, Coo, Ell, Bsr>;

  static Any load(const HostStored& stored, Base base = Base::zero, Order order = Order::unknown) {
    const HostStored a = with_spare_slots_filled(stored);
    const std::vector<Index> host_indices =
        counted<Index>(a.indices, base, a.format == Format::ell);
    if (a.format == Format::ell) {
      // The two Views differ in their gaps, and what lies there would do harm if it were read.
      return Ell(
          a.rows, a.cols, columns(host_indices, a.rows, a.gap, Index(1 << 30)),
          columns(narrowed<Value>(a.values), a.rows, 2 * a.gap, narrowed<Value>(Number(nan))), base,
          order);
    }
    const auto offsets = to_device<Offset, Exec>(counted<Offset>(a.offsets, base));
    const auto indices = to_device<Index, Exec>(host_indices);
    const auto values = to_device<Value, Exec>(narrowed<Value>(a.values));
    if (a.format == Format::csr) return Csr(a.rows, a.cols, offsets, indices, values, base, order);
    if (a.format == Format::csc) return Csc(a.rows, a.cols, offsets, indices, values, base, order);
    if (a.format == Format::coo) {
      std::vector<Index> rows = counted<Index>(a.row_indices, base);
      rows.insert(rows.begin(), a.gap, Index(1 << 30));
      const auto shifted = Kokkos::subview(to_device<Index, Exec>(rows),
                                           std::pair<std::size_t, std::size_t>(a.gap, rows.size()));
      return Coo(a.rows, a.cols, shifted, indices, values, base, order);
    }
    return Bsr(a.rows / a.block.height, a.cols / a.block.width, a.block, offsets, indices, values,
               base, order);
  }

 private:
  template <class T>
  static Kokkos::View<T**, Kokkos::LayoutLeft, Memory> columns(const std::vector<T>& items,
                                                               std::int64_t rows, int gap,
                                                               T filler) {
    const std::size_t width = rows == 0 ? 0 : items.size() / rows;
    std::vector<T> spread((rows + gap) * width, filler);
    for (std::size_t k = 0; k < items.size(); ++k) spread[k + k / rows * gap] = items[k];
    const Kokkos::View<T**, Kokkos::LayoutLeft, Memory> whole("test", rows + gap, width);
    overwrite(Kokkos::View<T*, Memory>(whole.data(), spread.size()), spread);
    if (gap == 0 || width == 0)
      return gap == 0 ? whole : Kokkos::View<T**, Kokkos::LayoutLeft, Memory>();
    return Kokkos::subview(whole, std::pair<std::int64_t, std::int64_t>(0, rows), Kokkos::ALL);
  }
};

/// Of a View of rank 1, or a LayoutLeft one column by column.
template <class View>
auto elements_of(const View& view) {
  using T = typename View::non_const_value_type;
  if constexpr (detail::view_rank<View>() == 1) {
    return to_host(view);
  } else {
    std::vector<T> elements;
    if (view.size() == 0) return elements;
    const std::size_t stride = view.extent(1) > 1 ? view.stride(1) : 0;
    const std::vector<T> all = to_host(Kokkos::View<const T*, typename View::memory_space>(
        view.data(), stride * (view.extent(1) - 1) + view.extent(0)));
    for (std::size_t j = 0; j < view.extent(1); ++j)
      elements.insert(elements.end(), all.begin() + j * stride,
                      all.begin() + j * stride + view.extent(0));
    return elements;
  }
}

template <class Matrix>
HostStored from_device(const Matrix& a) {
  constexpr Format format = detail::format_of<Matrix>;
  const auto from_zero = [&](const auto& view) {
    Integers numbers;
    for (const auto stored : elements_of(view)) {
      const std::int64_t number = static_cast<std::make_signed_t<decltype(stored)>>(stored);
      numbers.push_back(
          format == Format::ell && number == -1 ? -1 : number - detail::number_of(a.base()));
    }
    return numbers;
  };
  HostStored result{format, a.rows(), a.cols()};
  result.values = widened(elements_of(a.values()));
  if constexpr (format == Format::coo) {
    result.row_indices = from_zero(a.row_indices());
    result.indices = from_zero(a.col_indices());
  } else {
    result.indices = from_zero(a.indices());
    if constexpr (format != Format::ell) result.offsets = from_zero(a.offsets());
    if constexpr (format == Format::bsr) result.block = a.block();
  }
  return without_spare_slots(std::move(result));
}

/// The triangle that an adaptation has.
template <class Matrix>
Triangle<Matrix> triangle_in(const Matrix& a, const Adaptation& adaptation) {
  const Adapted<Matrix> whole = adapted(a, adaptation.op);
  const Diagonal diagonal = adaptation.triangle->diagonal;
  return adaptation.triangle->lower ? lower(whole, diagonal) : upper(whole, diagonal);
}

template <class Matrix>
Mirrored<Matrix> mirrored(const Matrix& a, const Adaptation& adaptation) {
  const Triangle<Matrix> part = triangle_in(a, adaptation);
  return adaptation.mirror == Mirror::hermitian ? hermitian(part) : symmetric(part);
}

/// Calls use(m) with `a` under its adaptors.
template <bool may_mirror = true, class Matrix, class Use>
auto with_adaptors(const Matrix& a, const Adaptation& adaptation, const Use& use) {
  if constexpr (may_mirror) {
    if (adaptation.mirror != Mirror::none) return use(mirrored(a, adaptation));
  }
  return adaptation.triangle ? use(triangle_in(a, adaptation)) : use(adapted(a, adaptation.op));
}

/// Calls use(m) with the source on the device.
template <class Exec, class Value, class Index, class Offset, class Use>
auto on_source(const Source& source, const Use& use) {
  return std::visit([&](const auto& m) { return with_adaptors(m, source.adaptation, use); },
                    OnDevice<Exec, Value, Index, Offset>::load(
                        source.stored, source.base, promised_order(source.stored, source.base)));
}

}  // namespace spalier::test
