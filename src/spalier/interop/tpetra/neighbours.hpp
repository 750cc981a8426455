// The messages of a Tpetra::Import, for data that is no Tpetra object: who gets which rows.
#pragma once

#include <spalier/interop/tpetra/collective.hpp>
#include <spalier/interop/tpetra/local_matrix.hpp>

#include <Tpetra_Distributor.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace spalier::detail {

/// Message k is for, or from, ranks[k], and holds the items from starts[k] to starts[k + 1].
struct Messages {
  std::vector<int> ranks;
  std::vector<std::size_t> starts{0};
};

/// Messages with an item for each of some local rows.
template <class Local>
struct Route : Messages {
  std::vector<Local> rows;
};

/// Both ends of an Import on this rank. Without an Import both are empty.
template <class Local>
struct Neighbours {
  Route<Local> shared;  ///< own rows that are ghosts elsewhere, by their index in the source map
  Route<Local> ghosts;  ///< other ranks' rows, by their index in the target map

  Neighbours() = default;

  template <class Import>
  explicit Neighbours(const Teuchos::RCP<const Import>& import) {
    if (import.is_null()) return;
    const auto ranks = import->getExportPIDs();
    const auto rows = import->getExportLIDs();
    std::vector<int> order(ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
    for (const int k : order) {
      if (shared.ranks.empty() || shared.ranks.back() != ranks[k]) {
        shared.ranks.push_back(ranks[k]);
        shared.starts.push_back(shared.rows.size());
      }
      shared.rows.push_back(rows[k]);
      ++shared.starts.back();
    }
    const auto senders = import->getDistributor().getProcsFrom();
    ghosts.ranks.assign(senders.begin(), senders.end());
    for (const std::size_t length : import->getDistributor().getLengthsFrom())
      ghosts.starts.push_back(ghosts.starts.back() + length);
    ghosts.rows.assign(import->getRemoteLIDs().begin(), import->getRemoteLIDs().end());
  }
};

/// Sends and receives arrays on the host, and waits for both.
template <class T>
void trade(const Teuchos::Comm<int>& comm, const Messages& out, const T* sent, const Messages& in,
           T* received) {
  constexpr int tag = 0x5ba1;
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;  // MPI counts in int
  Teuchos::Array<Teuchos::RCP<Teuchos::CommRequest<int>>> requests;
  const auto post = [&](const Messages& messages, auto* bytes, const auto& begin) {
    for (std::size_t k = 0; k < messages.ranks.size(); ++k) {
      const std::size_t end = messages.starts[k + 1] * sizeof(T);
      for (std::size_t at = messages.starts[k] * sizeof(T); at < end; at += most_bytes) {
        const auto size = static_cast<Teuchos::Ordinal>(std::min(most_bytes, end - at));
        requests.push_back(begin(Teuchos::arrayView(bytes + at, size), messages.ranks[k]));
      }
    }
  };
  post(in, reinterpret_cast<char*>(received),
       [&](const auto& bytes, int rank) { return comm.ireceive(bytes, rank, tag); });
  post(out, reinterpret_cast<const char*>(sent),
       [&](const auto& bytes, int rank) { return comm.isend(bytes, rank, tag); });
  if (!requests.empty()) comm.waitAll(requests());
}

/// Whether the column map of `a` begins with its domain map on every rank, so that ghosts follow
/// the own entries, and whether each rank computes its own part of the range. It is collective.
template <class Crs>
bool has_plain_maps(const Crs& a) {
  const auto import = a.getCrsGraph()->getImporter();
  const bool begins_with_own =
      import.is_null() ||
      static_cast<std::int64_t>(import->getNumSameIDs()) == local_size(*a.getDomainMap());
  const bool is_replicated = !a.getRangeMap()->isDistributed() && a.getComm()->getSize() > 1;
  return on_all_ranks(
      *a.getComm(), begins_with_own && !is_replicated && a.getCrsGraph()->getExporter().is_null());
}

}  // namespace spalier::detail
