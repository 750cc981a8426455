// The pattern of a prepared matrix or of its transpose, in the layout that choice.hpp has given it,
// and the way to its values. It does not depend on their type.
#pragma once

#include <spalier/kernels/rows/two_columns.hpp>
#include <spalier/ops/prepared/choice.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Index>
class PreparedPattern {
  using Tiles = spmv::SliceTileLayout<Exec, Index>;

 public:
  /// Lays out `a`, which has been checked. It reserves what SpMV needs in `workspace`.
  PreparedPattern(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                  const LayoutRequest& request, Workspace& workspace)
      : chosen_(LayoutChooser<Exec, Index>::choose(exec, a, facts, request)) {
    visit([&](const auto& layout) { layout.reserve(exec, workspace); });
  }

  Algorithm algorithm() const { return chosen_.algorithm; }
  /// Why that algorithm was chosen, unless the caller named it.
  const std::string& reason() const { return chosen_.reason; }
  /// The entries whose values are read. A triangle may have none, although its matrix has some.
  std::int64_t entries() const { return chosen_.entries; }

  /// The whole matrix as CSR, for the algorithms that run on that; otherwise null.
  const CsrLayout<Exec, Index>* csr() const { return held<CsrLayout<Exec, Index>>(); }

  std::int64_t value_count() const {
    return visit([](const auto& layout) { return layout.value_count(); });
  }

  std::int64_t bytes() const {
    return chosen_.origins.bytes() + visit([](const auto& layout) { return layout.bytes(); });
  }

  std::string describe() const {
    return visit([](const auto& layout) { return layout.describe(); });
  }

  /// The entries' values, in an array that is stored like the source's.
  template <class Source>
  ValueSource<Source> source_of(const StridedMatrix<const Source>& array, bool conjugate) const {
    return {array, chosen_.origins.reader(), conjugate};
  }

  /// Throws as check_range does for the values that `fill` would write.
  template <class Value, class Source>
  void check_values(const Call& call, const Exec& exec, const MatrixShape& stored,
                    const ValueSource<Source>& source) const {
    if (const CsrCopy<Index>* const merged = merging())
      return merged->template check_values<Value>(call, exec, stored, source);
    check_range(call, exec, MergedValues<Value, Source>{source, {}}, entries(), stored, entries());
  }

  /// Writes the values in this layout's order.
  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    visit([&](const auto& layout) { layout.fill(exec, source, values); });
  }

  /// Whether `fill` would write just what the source holds.
  template <class Value>
  bool would_copy(const ValueSource<Value>& source) const {
    return source.is_as_stored() &&
           (merging() != nullptr
                ? merging()->first_repeats().empty()
                : algorithm() == algorithms::binned || algorithm() == algorithms::block_rows);
  }

  /// Whether `multiply` takes TwoColumns.
  bool takes_two_columns() const { return !is_cpu<Exec> && merging() == nullptr; }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    visit([&](const auto& layout) {
      using Held = std::decay_t<decltype(layout)>;
      if constexpr (!is_two_columns<Ops> || !std::is_base_of_v<CsrCopy<Index>, Held>)
        layout.multiply(exec, values, ops, workspace);
    });
  }

  /// Live values in this layout's order: where they lie, or else gathered into the workspace.
  template <class Value>
  const Value* in_order(const Exec& exec, const ValueSource<Value>& source,
                        Workspace& workspace) const {
    if (would_copy(source)) return source.values;
    Value* const values = workspace.of_layout<Value>(exec, value_count());
    fill(exec, source, values);
    return values;
  }

  template <class Value, class Ops>
  void multiply_live(const Exec& exec, const ValueSource<Value>& source, const Ops& ops,
                     Workspace& workspace) const {
    if constexpr (is_cpu<Exec>) {
      if (const auto* const stretches = held<spmv::StretchLayout<Exec, Index>>())
        return stretches->multiply_live(exec, source, ops, workspace);
    }
    if (const Tiles* const tiles = held<Tiles>(); tiles != nullptr && tiles->is_live())
      return tiles->multiply_live(exec, source, ops, workspace);
    multiply(exec, in_order(exec, source, workspace), ops, workspace);
  }

 private:
  template <class Visit>
  auto visit(const Visit& visitor) const {
    return std::visit(visitor, chosen_.layout);
  }

  template <class Held>
  const Held* held() const {
    return std::get_if<Held>(&chosen_.layout);
  }

  /// Only the CSR copies add up repeats.
  const CsrCopy<Index>* merging() const {
    if (csr() != nullptr) return csr();
    return held<OccupiedLayout<Exec, Index>>();
  }

  ChosenLayout<Exec, Index> chosen_;
};

}  // namespace spalier::detail::prepared
