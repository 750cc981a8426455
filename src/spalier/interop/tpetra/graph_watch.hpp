// Tells, without reading its arrays, whether a Tpetra graph still has the pattern that it had.
//
// Tpetra edits a graph's arrays in place only until their storage is optimised. After that, each of
// its calls that changes the pattern gives the graph other arrays, and with them other offsets or
// another column map. An allocator may hand out an old address again, so the watch keeps the graph,
// its column map and its offsets on the host alive. Tpetra counts the references to none of these.
//
// The indices can also be written through a View of them. The watch sees only that one exists.
#pragma once

#include <Tpetra_CrsGraph.hpp>

#include <utility>

namespace spalier::detail {

/// There is no object of this class. It derives from Graph to name a protected member.
template <class Graph>
class HostOffsets : Graph {
 public:
  static auto of(const Graph& graph) { return of<HostOffsets>(graph, 0); }

 private:
  template <class Self>
  static auto of(const Graph& graph, int /*preferred*/)
      -> decltype(std::declval<const Self&>().getLocalRowPtrsHost()) {
    return graph.getLocalRowPtrsHost();
  }

  /// Tpetra 13.2 has no accessor that leaves the indices where they are.
  template <class Self>
  static auto of(const Graph& graph, long /*otherwise*/) {
    return graph.*&Self::rowPtrsPacked_host_;
  }
};

enum class PatternStatus {
  same,     ///< it is the one that was accepted
  settled,  ///< it may have changed, and later changes will be noticed
  open      ///< it may have changed, and may again without notice
};

template <class Graph>
class GraphWatch {
 public:
  /// The graph is fill complete, and the caller has no View of its indices.
  PatternStatus look_at(const Teuchos::RCP<const Graph>& graph) {
    if (!graph->isStorageOptimized()) {
      *this = {};
      return PatternStatus::open;
    }
    const auto indices = graph->getLocalGraphDevice().entries;
    const auto offsets = HostOffsets<Graph>::of(*graph);
    if (graph.get() != graph_.get() || graph->getColMap().get() != columns_.get() ||
        offsets.data() != offsets_.data() || indices.data() != indices_) {
      graph_ = graph;
      columns_ = graph->getColMap();
      offsets_ = offsets;
      indices_ = indices.data();
      own_references_ = references_of(*graph, indices);
      doubt();
    }
    if (own_references_ == 0 || indices.use_count() != own_references_ + 1) {
      doubt();
      return PatternStatus::open;
    }
    return is_accepted_ ? PatternStatus::same : PatternStatus::settled;
  }

  /// Notes that the caller has taken in the pattern that the last look found settled.
  void accept() { is_accepted_ = true; }
  /// Keeps the next look from answering `same`.
  void doubt() { is_accepted_ = false; }

 private:
  /// How many references the graph has to its indices: as many as a shallow copy of it adds.
  template <class Indices>
  static int references_of(const Graph& graph, const Indices& indices) {
    const int before = indices.use_count();
    const Graph copy(graph);  // NOLINT(performance-unnecessary-copy-initialization)
    return indices.use_count() - before;
  }

  Teuchos::RCP<const Graph> graph_;
  Teuchos::RCP<const typename Graph::map_type> columns_;
  decltype(HostOffsets<Graph>::of(std::declval<const Graph&>())) offsets_;
  const void* indices_ = nullptr;  ///< only ever compared
  int own_references_ = 0;
  bool is_accepted_ = false;
};

}  // namespace spalier::detail
