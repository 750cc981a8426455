// Rows of a sparse matrix on their way between ranks. They travel with global column numbers, and
// arrive in a local numbering that also covers the rows that the rank has already.
#pragma once

#include <spalier/copy_to.hpp>
#include <spalier/interop/tpetra/neighbours.hpp>
#include <spalier/select.hpp>

#include <unordered_map>

namespace spalier::detail {

/// Rows on one rank, which need not be the rank's own, with the global number of each column.
template <class Crs, class Types = TpetraTypes<Crs>>
struct Piece {
  typename Types::Csr rows;
  std::vector<typename Types::Global> columns;
};

template <class Map>
auto global_numbers(const Map& map) {
  using Local = typename Map::local_ordinal_type;
  std::vector<typename Map::global_ordinal_type> numbers(local_size(map));
  for (std::size_t k = 0; k < numbers.size(); ++k)
    numbers[k] = map.getGlobalElement(static_cast<Local>(k));
  return numbers;
}

/// Numbers columns as Tpetra does: those of the domain map first, and then the ghosts by their
/// owners and global numbers. That order is known only after all have been met.
template <class Map>
class ColumnNumbers {
  using Local = typename Map::local_ordinal_type;
  using Global = typename Map::global_ordinal_type;

 public:
  explicit ColumnNumbers(const Map& domain) : domain_(domain), all_(global_numbers(domain)) {}

  /// A provisional number.
  Local meet(Global column) {
    const Local own = domain_.getLocalElement(column);
    if (own != Teuchos::OrdinalTraits<Local>::invalid()) return own;
    const auto [at, is_new] = ghosts_.try_emplace(column, static_cast<Local>(all_.size()));
    if (is_new) all_.push_back(column);
    return at->second;
  }

  /// The final number of each provisional one. It is collective.
  std::vector<Local> settle() {
    const std::int64_t own = local_size(domain_);
    const std::vector<Global> met(all_.begin() + own, all_.end());
    std::vector<int> owners(met.size());
    domain_.getRemoteIndexList(Teuchos::arrayViewFromVector(met),
                               Teuchos::arrayViewFromVector(owners));
    std::vector<Local> order(met.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Local a, Local b) {
      return std::pair(owners[a], met[a]) < std::pair(owners[b], met[b]);
    });
    std::vector<Local> settled(all_.size());
    std::iota(settled.begin(), settled.end(), 0);
    for (std::int64_t k = 0; k < static_cast<std::int64_t>(order.size()); ++k) {
      settled[own + order[k]] = static_cast<Local>(own + k);
      all_[own + k] = met[order[k]];
    }
    return settled;
  }

  const std::vector<Global>& global() const { return all_; }

 private:
  const Map& domain_;
  std::vector<Global> all_;
  std::unordered_map<Global, Local> ghosts_;
};

/// What a rank has after a trade.
template <class Crs, class Types = TpetraTypes<Crs>>
struct TradedRows {
  Piece<Crs> received;
  /// The number in `received` of each column of the piece that the rank had.
  Array<typename Types::Local> renumbered;
};

template <class Crs, class Types = TpetraTypes<Crs>>
class RowTrade {
  using Local = typename Types::Local;
  using Global = typename Types::Global;
  using Value = typename Types::Value;
  using Offset = typename Types::Offset;
  using Exec = typename Types::Exec;
  using Memory = typename Exec::memory_space;

 public:
  /// Sends the rows `out` of a piece, and receives the rows `in`. Of those, row r becomes row
  /// r - first of a matrix with `count` rows; what several ranks send for it stays apart, as
  /// repeats. The columns of all lie in `domain`. It is collective.
  static TradedRows<Crs> run(const Piece<Crs>& piece, const Route<Local>& out,
                             const Route<Local>& in, std::int64_t first, std::int64_t count,
                             const typename Types::Map& domain) {
    const Teuchos::Comm<int>& comm = *domain.getComm();
    Parcel sent;
    collectively(comm, [&] { sent = pack(piece, out); });
    Parcel got{std::vector<Local>(in.rows.size())};
    trade(comm, out, sent.lengths.data(), in, got.lengths.data());
    const Messages entries_out = entries_of(out, sent.lengths);
    const Messages entries_in = entries_of(in, got.lengths);
    collectively(comm, [&] {
      got.columns.resize(entries_in.starts.back());
      got.values = allocate_view<Value>("spalier::trade", OnHost(), got.columns.size());
    });
    trade(comm, entries_out, sent.columns.data(), entries_in, got.columns.data());
    trade(comm, entries_out, sent.values.data(), entries_in, got.values.data());

    ColumnNumbers numbers(domain);
    std::vector<Local> own(piece.columns.size());
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = numbers.meet(piece.columns[k]);
    for (Global& column : got.columns) column = numbers.meet(column);
    const std::vector<Local> settled = numbers.settle();
    TradedRows<Crs> result;
    collectively(comm, [&] {
      for (Local& column : own) column = settled[column];
      result = {{unpack(got, in, first, count, settled), numbers.global()},
                allocate<Local>("spalier::trade", Exec(), own.size())};
      write_from_host(Exec(), own.data(), result.renumbered.data(), result.renumbered.size());
    });
    return result;
  }

 private:
  struct Parcel {
    std::vector<Local> lengths;
    std::vector<Global> columns = {};
    Kokkos::View<Value*, Kokkos::HostSpace> values = {};
  };

  static Parcel pack(const Piece<Crs>& piece, const Route<Local>& out) {
    const auto rows = allocate_view<Local>("spalier::trade", Exec(), out.rows.size());
    write_from_host(Exec(), out.rows.data(), rows.data(), extent_of(rows));
    const auto chosen = spalier::submatrix(Exec(), piece.rows, rows, Kokkos::ALL);
    const auto offsets = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), chosen.offsets());
    const auto indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), chosen.indices());
    Parcel parcel{std::vector<Local>(out.rows.size()), std::vector<Global>(indices.size()),
                  Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), chosen.values())};
    for (std::size_t k = 0; k < out.rows.size(); ++k)
      parcel.lengths[k] = static_cast<Local>(offsets(k + 1) - offsets(k));
    for (std::size_t k = 0; k < indices.size(); ++k) parcel.columns[k] = piece.columns[indices(k)];
    return parcel;
  }

  /// The same messages, with an item for each entry of their rows.
  static Messages entries_of(const Messages& rows, const std::vector<Local>& lengths) {
    Messages entries{rows.ranks};
    for (std::size_t k = 0; k < rows.ranks.size(); ++k) {
      entries.starts.push_back(std::accumulate(lengths.data() + rows.starts[k],
                                               lengths.data() + rows.starts[k + 1],
                                               entries.starts.back()));
    }
    return entries;
  }

  /// The parcel's columns have their provisional numbers.
  static typename Types::Csr unpack(const Parcel& got, const Route<Local>& in, std::int64_t first,
                                    std::int64_t count, const std::vector<Local>& settled) {
    const Kokkos::View<Offset*, Kokkos::HostSpace> offsets("spalier::offsets", count + 1);
    const auto indices = allocate_view<Local>("spalier::indices", OnHost(), got.columns.size());
    const auto values = allocate_view<Value>("spalier::values", OnHost(), got.columns.size());
    for (std::size_t k = 0; k < in.rows.size(); ++k)
      offsets(in.rows[k] - first + 1) += got.lengths[k];
    std::partial_sum(offsets.data(), offsets.data() + count + 1, offsets.data());
    std::vector<Offset> next(offsets.data(), offsets.data() + count);
    std::size_t from = 0;
    for (std::size_t k = 0; k < in.rows.size(); ++k) {
      Offset& to = next[in.rows[k] - first];
      for (Local entry = 0; entry < got.lengths[k]; ++entry, ++from, ++to) {
        indices(to) = settled[got.columns[from]];
        values(to) = got.values(from);
      }
    }
    return {count, static_cast<std::int64_t>(settled.size()),
            Kokkos::create_mirror_view_and_copy(Memory(), offsets),
            Kokkos::create_mirror_view_and_copy(Memory(), indices),
            Kokkos::create_mirror_view_and_copy(Memory(), values)};
  }
};

}  // namespace spalier::detail
