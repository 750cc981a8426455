// The steps between a distributed sparse product and a local one. The right factor first gets the
// rows of the left one's ghosts. A transposed left factor gives rows that other ranks own, which go
// to them.
#pragma once

#include <spalier/interop/tpetra/row_trade.hpp>
#include <spalier/spadd.hpp>

namespace spalier::detail {

template <class Local>
struct RenumberColumn {
  const Local* numbers;
  const Local* from;
  Local* to;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const { to[entry] = numbers[from[entry]]; }
};

template <class Offset>
struct ShiftOffset {
  const Offset* from;
  Offset shift;
  Offset* to;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { to[row] = from[row] + shift; }
};

/// All its functions are collective, and the Tpetra matrices that they take have plain maps. On a
/// single rank they copy nothing.
template <class Crs, class Types = TpetraTypes<Crs>>
class Pieces {
  using Local = typename Types::Local;
  using Offset = typename Types::Offset;
  using Value = typename Types::Value;
  using Exec = typename Types::Exec;
  using Csr = typename Types::Csr;
  using Map = Teuchos::RCP<const typename Types::Map>;

 public:
  static Piece<Crs> own_rows(const Crs& a) {
    return {local_rows(a), global_numbers(*a.getColMap())};
  }

  /// The rows of B for all columns of `a`, from those for its own. B's columns lie in `domain`.
  static Piece<Crs> with_ghost_rows(const Crs& a, const Piece<Crs>& b, const Map& domain) {
    if (a.getComm()->getSize() == 1) return b;
    const Neighbours<Local> neighbours(a.getCrsGraph()->getImporter());
    const std::int64_t own = b.rows.rows();
    const std::int64_t all = local_size(*a.getColMap());
    TradedRows<Crs> traded =
        RowTrade<Crs>::run(b, neighbours.shared, neighbours.ghosts, own, all - own, *domain);
    collectively(*a.getComm(), [&] {
      const Exec exec{};
      const Csr& ghosts = traded.received.rows;
      const std::int64_t first = read_on_host(exec, b.rows.offsets().data() + own);
      const auto offsets = allocate_view<Offset>("spalier::offsets", exec, all + 1);
      const auto indices = allocate_view<Local>("spalier::indices", exec, first + ghosts.nnz());
      const auto values = allocate_view<Value>("spalier::values", exec, first + ghosts.nnz());
      copy_elements(exec, b.rows.offsets().data(), offsets.data(), own);
      for_each("spalier::stack_rows", exec, all - own + 1,
               ShiftOffset<Offset>{ghosts.offsets().data(), static_cast<Offset>(first),
                                   offsets.data() + own});
      renumber(b.rows, first, traded, indices.data());
      copy_elements(exec, ghosts.indices().data(), indices.data() + first, ghosts.nnz());
      copy_elements<Exec, Value>(exec, b.rows.values().data(), values.data(), first);
      copy_elements<Exec, Value>(exec, ghosts.values().data(), values.data() + first, ghosts.nnz());
      fence(exec, "spalier::stack_rows");
      traded.received.rows = {all, ghosts.cols(), offsets, indices, values};
    });
    return std::move(traded.received);
  }

  /// `c` has a row for each column of `p`, and its columns lie in `domain`. The result has the rows
  /// of p's domain, each summed over all ranks.
  static Piece<Crs> summed_by_owners(const Crs& p, const Piece<Crs>& c, const Map& domain) {
    if (p.getComm()->getSize() == 1) return c;
    const Neighbours<Local> neighbours(p.getCrsGraph()->getImporter());
    const std::int64_t own = local_size(*p.getDomainMap());
    TradedRows<Crs> traded =
        RowTrade<Crs>::run(c, neighbours.ghosts, neighbours.shared, 0, own, *domain);
    collectively(*p.getComm(), [&] {
      const Exec exec{};
      Csr& sum = traded.received.rows;
      const std::int64_t entries = read_on_host(exec, c.rows.offsets().data() + own);
      const auto indices = allocate_view<Local>("spalier::indices", exec, entries);
      renumber(c.rows, entries, traded, indices.data());
      const Csr kept(own, sum.cols(), leading_rows(c.rows.offsets(), own + 1), indices,
                     leading_rows(c.rows.values(), entries));
      sum = spalier::spadd(exec, 1, kept, 1, sum);
    });
    return std::move(traded.received);
  }

  /// The fill-complete matrix of a sorted piece that has the rows of `range`, and whose columns
  /// begin with those of `domain`. It takes over the piece's arrays.
  static Teuchos::RCP<Crs> as_tpetra(const Piece<Crs>& piece, const Map& range, const Map& domain) {
    const auto comm = domain->getComm();
    const Map columns =
        comm->getSize() == 1
            ? domain
            : Map(new typename Types::Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                                          Teuchos::arrayViewFromVector(piece.columns),
                                          domain->getIndexBase(), comm));
    typename Crs::local_matrix_device_type local;
    collectively(*comm, [&] {
      const auto a = in_tpetras_memory(piece.rows);
      local =
          decltype(local)("spalier", static_cast<Local>(a.rows()), static_cast<Local>(a.cols()),
                          a.values().size(), a.values(), a.offsets(), without_const(a.indices()));
    });
    const auto parameters = Teuchos::parameterList();
    parameters->set("sorted", true);
    return Teuchos::rcp(new Crs(local, range, columns, domain, range, parameters));
  }

 private:
  static void renumber(const Csr& from, std::int64_t entries, const TradedRows<Crs>& traded,
                       Local* to) {
    for_each("spalier::renumber_columns", Exec(), entries,
             RenumberColumn<Local>{traded.renumbered.data(), from.indices().data(), to});
  }

  /// On a GPU Tpetra counts the references to its arrays, so it cannot share them with a plan.
  static auto in_tpetras_memory(const Csr& a) {
    if constexpr (std::is_same_v<typename Crs::memory_space, Kokkos::HostSpace>) {
      return a;
    } else {
      return spalier::copy_to(Exec(), typename Crs::memory_space(), a);
    }
  }
};

}  // namespace spalier::detail
