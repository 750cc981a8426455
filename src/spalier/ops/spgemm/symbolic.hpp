// The symbolic phase of spgemm and spadd. It does not depend on the type of the values.
#pragma once

#include <spalier/kernels/pattern/longest_row.hpp>
#include <spalier/kernels/pattern/occupied_rows.hpp>
#include <spalier/kernels/pattern/target.hpp>
#include <spalier/ops/spgemm/algorithms.hpp>
#include <spalier/ops/spgemm/blocks.hpp>
#include <spalier/ops/spgemm/cpu/pattern.hpp>
#include <spalier/ops/spgemm/gpu/crew_values.hpp>
#include <spalier/ops/spgemm/gpu/pattern.hpp>
#include <spalier/ops/spgemm/lower_bound.hpp>
#include <spalier/ops/spgemm/operands.hpp>
#include <spalier/ops/spgemm/spadd/pattern.hpp>
#include <spalier/ops/spgemm/spadd/planned.hpp>
#include <spalier/runtime/source_record.hpp>

namespace spalier::detail::spgemm {

/// Where the pattern of a result goes.
template <class Index>
struct ResultPlace {
  std::int64_t most_entries;
  /// Throws `overflow` or `out_of_memory` if `entries` are too many. The noun follows the count in
  /// the message.
  std::function<void(std::int64_t entries, const char* noun)> check;
  std::function<PatternArrays<Index>(std::int64_t rows, std::int64_t entries)> allocate;
  /// See NewPattern.
  std::function<void(std::int64_t entries)> meanwhile = {};

  /// Allocates through `target`, which must outlive the result. The arrays are then also left in
  /// `arrays`.
  template <class Exec, class Value>
  static ResultPlace of(const Call& call, const Exec& exec, const CsrTarget<Value, Index>& target,
                        CsrArrays<Value, Index>& arrays) {
    constexpr std::int64_t entry_bytes = sizeof(Value) + sizeof(Index);
    return {min(target.most_entries, memory_bytes(exec) / entry_bytes),
            [&](std::int64_t entries, const char* noun) {
              target.check_count(call, entries, noun);
              check_memory(call, exec, join(entries, " ", noun), entries, entry_bytes);
            },
            [&](std::int64_t rows, std::int64_t entries) {
              arrays = target.allocate_pattern(rows, entries);
              return PatternArrays<Index>{arrays.offsets, arrays.indices};
            }};
  }
};

/// The operands of a product or a sum, checked and sorted. It keeps none of their arrays. All calls
/// wait.
template <class Exec, class Index>
class SortedTerms {
 public:
  SortedTerms(const Call& call, const Exec& exec, const SpgemmPatterns<Index>& operands,
              Algorithm algorithm, Hash hashing);

  const SpgemmShape& shape() const { return shape_; }
  const SortedRows<Index>& rows(std::size_t term) const { return rows_[term]; }

  /// The sorted pattern of a term. `operands` must be stored like those that the constructor got.
  CsrPattern<Index> pattern(const SpgemmPatterns<Index>& operands, std::size_t term) const {
    return rows_[term].pattern(operands.patterns[term]);
  }

  /// What is known of a product's rows, as the kernels get them. `find_result` adds to it.
  const ProductRows& product_rows() const { return product_rows_; }

  std::int64_t bytes() const;

  /// Notes what makes the numeric calls on the result `c` cheap.
  void finish_plan(const Exec& exec, const SpgemmPatterns<Index>& operands,
                   const CsrPattern<Index>& c);
  /// For each term of a planned sum, the entries of the result that it has. Otherwise empty.
  const std::vector<EntrySet>& members() const { return members_; }

  /// Throws unless `operands` has the same patterns and adaptors. Needs the hashes.
  void check_same(const Call& call, const Exec& exec, const SpgemmPatterns<Index>& operands) const;

  /// The pattern of the result, or of its transpose if that is CSC.
  CsrPattern<Index> find_result(const Exec& exec, const SpgemmPatterns<Index>& operands,
                                Algorithm algorithm, const ResultPlace<Index>& place);

  /// No row of the first factor is longer than `longest`.
  static CsrPattern<Index> multiply(const Exec& exec, const FactorPatterns<Index>& factors,
                                    Algorithm algorithm, const ResultPlace<Index>& place,
                                    std::int64_t longest = max_index<Index>);

  static CsrPattern<Index> unite(const Exec& exec, const CsrPattern<Index>& a,
                                 const CsrPattern<Index>& b, Algorithm algorithm,
                                 const ResultPlace<Index>& place);

  /// Refuses a product that cannot fit, if a bound that takes linear time shows it.
  static void check_lower_bound(const Exec& exec, const FactorPatterns<Index>& factors,
                                const ResultPlace<Index>& place);

 private:
  /// Sorts the two factors of a product, without the inner dimension's numbers that neither uses,
  /// if there are so many that listing them would outweigh the product. Returns whether it did.
  bool sort_hypersparse_factors(const Exec& exec, const SpgemmPatterns<Index>& operands);

  /// `multiply`, by way of the factors' graphs if they have blocks.
  CsrPattern<Index> find_product(const Exec& exec, const FactorPatterns<Index>& factors,
                                 Algorithm algorithm, const ResultPlace<Index>& place);

  /// A pattern that is only a step on the way to the result.
  struct Interim {
    PositionArray offsets;
    Array<Index> indices;

    /// Each of its entries leads to at least `weight` of the result's.
    ResultPlace<Index> place(const Exec& exec, const ResultPlace<Index>& of_result, int weight) {
      return {of_result.most_entries / weight,
              [&of_result, weight](std::int64_t entries, const char* noun) {
                of_result.check(min(entries, max_index<std::int64_t> / weight) * weight, noun);
              },
              [this, &exec](std::int64_t rows, std::int64_t entries) {
                offsets =
                    PositionArray("spalier::spgemm::product_offsets", exec, rows + 1, entries);
                indices = allocate<Index>("spalier::spgemm::product_indices", exec, entries);
                return PatternArrays<Index>{offsets.writer(), indices.data()};
              }};
    }
  };

  /// An allocator that also fills in `result` when it is called.
  static AllocatePattern<Index> allocator_of(CsrPattern<Index>& result,
                                             const ResultPlace<Index>& place) {
    return [&](std::int64_t entries) {
      place.check(entries, "entries");
      const PatternArrays<Index> arrays = place.allocate(result.rows, entries);
      result = {result.rows, result.cols, entries, arrays.offsets.reader(), arrays.indices};
      return NewPattern<Index>{arrays, [&place, entries] {
                                 if (place.meanwhile) place.meanwhile(entries);
                               }};
    };
  }

  /// Whether the second term has the very arrays of the first, as in a square.
  static bool repeats_first(const SpgemmPatterns<Index>& operands, std::size_t term) {
    return term == 1 && operands.patterns[1].is_same_as(operands.patterns[0]);
  }

  SpgemmShape shape_;
  std::vector<SourceRecord> sources_;
  std::vector<SortedRows<Index>> rows_;
  std::vector<EntrySet> members_;
  ProductRows product_rows_;
};

template <class Exec, class Index>
SortedTerms<Exec, Index>::SortedTerms(const Call& call, const Exec& exec,
                                      const SpgemmPatterns<Index>& operands, Algorithm algorithm,
                                      Hash hashing)
    : shape_(operands) {
  for (std::size_t term = 0; term < operands.terms.size(); ++term) {
    const PatternRef<Index>& a = operands.patterns[term];
    const PatternFacts facts =
        repeats_first(operands, term)
            ? sources_[0].facts
            : check_operand(call, exec, a, operands.terms[term].letter, hashing);
    sources_.push_back({a, facts, operands.terms[term].adaptors});
  }
  for (std::size_t term = sort_hypersparse_factors(exec, operands) ? 2 : 0; term < sources_.size();
       ++term)
    rows_.emplace_back(exec, operands.patterns[term], sources_[term].facts,
                       operands.adaptors_of(term));
  const CsrPattern<Index> first = pattern(operands, shape_.factor(0));
  const CsrPattern<Index> second = pattern(operands, shape_.factor(1));
  if (shape_.kind != SpgemmShape::Kind::product || first.nnz == 0 || second.nnz == 0 ||
      algorithm == algorithms::cpu_rows)
    return;
  product_rows_.longest = longest_row(exec, first);
  if (product_rows_.longest > gpu_tuning::shortest_hub_per_lane * Lanes<Exec>::width)
    product_rows_.longest_met = longest_row(exec, second);
}

template <class Exec, class Index>
bool SortedTerms<Exec, Index>::sort_hypersparse_factors(const Exec& exec,
                                                        const SpgemmPatterns<Index>& operands) {
  const std::size_t left = shape_.factor(0);
  const std::size_t right = shape_.factor(1);
  const PatternRef<Index>& b = operands.patterns[right];
  const Adaptors of_b = operands.adaptors_of(right);
  if (shape_.kind != SpgemmShape::Kind::product || of_b.has_unit_diagonal() ||
      !is_hypersparse(of_b.op.transpose ? b.cols : b.rows,
                      sources_[0].facts.entries + sources_[1].facts.entries) ||
      SortedRows<Index>::suits(b, sources_[right].facts, of_b))
    return false;
  SortedRows<Index> first(exec, operands.patterns[left], sources_[left].facts,
                          operands.adaptors_of(left), /*must_copy=*/true);
  const CsrPattern<Index> a = first.pattern(operands.patterns[left]);
  const OccupiedRows<Exec, Index> occupied(exec, b, sources_[right].facts, of_b,
                                           {a.indices, a.nnz, a.base()});
  first.renumber_columns(exec, occupied.rows());
  for (std::size_t term = 0; term < 2; ++term) {
    if (term == left) {
      rows_.push_back(first);
    } else {
      rows_.emplace_back(exec, b, occupied.mapped());
    }
  }
  return true;
}

template <class Exec, class Index>
void SortedTerms<Exec, Index>::check_lower_bound(const Exec& exec,
                                                 const FactorPatterns<Index>& factors,
                                                 const ResultPlace<Index>& place) {
  const CsrPattern<Index>& b = factors.b;
  // The bound is at most so many rows times B's longest, which spares most products the search.
  const std::int64_t harmless = place.most_entries / min(factors.a.rows, factors.a.nnz);
  if (min(b.cols, b.nnz) <= harmless || longest_row(exec, b) <= harmless) return;
  place.check(least_product_entries(exec, factors), "entries or more");
}

template <class Exec, class Index>
std::int64_t SortedTerms<Exec, Index>::bytes() const {
  std::int64_t total = 0;
  for (const SortedRows<Index>& term : rows_) total += term.bytes();
  for (const EntrySet& term : members_) total += term.bytes();
  return total;
}

template <class Exec, class Index>
void SortedTerms<Exec, Index>::finish_plan(const Exec& exec, const SpgemmPatterns<Index>& operands,
                                           const CsrPattern<Index>& c) {
  for (std::size_t term = 0; term < sources_.size(); ++term) {
    sources_[term].take_fingerprint(exec, operands.patterns[term]);
    if (shape_.kind == SpgemmShape::Kind::sum)
      members_.push_back(entries_of_term(exec, pattern(operands, term), c));
  }
}

template <class Exec, class Index>
void SortedTerms<Exec, Index>::check_same(const Call& call, const Exec& exec,
                                          const SpgemmPatterns<Index>& operands) const {
  operands.check_like(call, shape_);
  for (std::size_t term = 0; term < rows_.size(); ++term) {
    if (repeats_first(operands, term) && sources_[1].facts.hash == sources_[0].facts.hash &&
        sources_[1].facts.first == sources_[0].facts.first &&
        sources_[1].stored.is_same_as(sources_[0].stored))
      continue;
    sources_[term].check_same(call, exec, operands.patterns[term], "the plan",
                              operands.terms[term].letter);
  }
}

template <class Exec, class Index>
CsrPattern<Index> SortedTerms<Exec, Index>::find_result(const Exec& exec,
                                                        const SpgemmPatterns<Index>& operands,
                                                        Algorithm algorithm,
                                                        const ResultPlace<Index>& place) {
  const FactorPatterns<Index> pair{pattern(operands, shape_.factor(0)),
                                   pattern(operands, shape_.factor(1))};
  if (shape_.kind == SpgemmShape::Kind::sum) return unite(exec, pair.a, pair.b, algorithm, place);
  if (rows_.size() == 2) return find_product(exec, pair, algorithm, place);
  Interim product;
  const CsrPattern<Index> c =
      unite(exec, find_product(exec, pair, algorithm, product.place(exec, place, 1)),
            pattern(operands, 2), algorithm, place);
  // D's entries may break the blocks' equal rows, and lengthen any row.
  product_rows_.blocks = {};
  const bool suits_crews =
      product_rows_.longest_result > 0 && may_suit_crews<Exec>(pair, product_rows_);
  product_rows_.longest_result = suits_crews ? longest_row(exec, c) : 0;
  return c;
}

template <class Exec, class Index>
CsrPattern<Index> SortedTerms<Exec, Index>::find_product(const Exec& exec,
                                                         const FactorPatterns<Index>& factors,
                                                         Algorithm algorithm,
                                                         const ResultPlace<Index>& place) {
  const auto blocks = BlockGraphs<Exec, Index>::of(exec, factors);
  CsrPattern<Index> c{factors.a.rows, factors.b.cols, 0, {}};
  if (blocks) {
    product_rows_.blocks = blocks->blocks();
    const int weight = blocks->blocks().height * blocks->blocks().width;
    Interim interim;
    const CsrPattern<Index> graph =
        multiply(exec, blocks->graphs(), algorithm, interim.place(exec, place, weight),
                 product_rows_.longest / blocks->blocks().depth);
    blocks->expand(exec, graph, allocator_of(c, place)(graph.nnz * weight));
  } else {
    c = multiply(exec, factors, algorithm, place, product_rows_.longest);
  }
  if (c.nnz > 0 && algorithm != algorithms::cpu_rows &&
      may_suit_crews<Exec>(factors, product_rows_))
    product_rows_.longest_result = longest_row(exec, c);
  return c;
}

template <class Exec, class Index>
CsrPattern<Index> SortedTerms<Exec, Index>::unite(const Exec& exec, const CsrPattern<Index>& a,
                                                  const CsrPattern<Index>& b,
                                                  [[maybe_unused]] Algorithm algorithm,
                                                  const ResultPlace<Index>& place) {
  CsrPattern<Index> result{a.rows, a.cols, 0, {}};
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      cpu_union_pattern(exec, a, b, allocator_of(result, place));
      return result;
    }
  }
  gpu_union_pattern(exec, a, b, allocator_of(result, place));
  return result;
}

template <class Exec, class Index>
CsrPattern<Index> SortedTerms<Exec, Index>::multiply(const Exec& exec,
                                                     const FactorPatterns<Index>& factors,
                                                     Algorithm algorithm,
                                                     const ResultPlace<Index>& place,
                                                     std::int64_t longest) {
  CsrPattern<Index> result{factors.a.rows, factors.b.cols, 0, {}};
  if (factors.a.nnz == 0 || factors.b.nnz == 0)
    return unite(exec, result, result, algorithm, place);
  check_lower_bound(exec, factors, place);
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      cpu_product_pattern(exec, factors, allocator_of(result, place));
      return result;
    }
  }
  gpu_product_pattern(exec, factors, longest, allocator_of(result, place));
  return result;
}

}  // namespace spalier::detail::spgemm

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SORTED_TERMS(linkage, Exec, Index) \
  linkage template class spgemm::SortedTerms<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_SORTED_TERMS, extern)
}  // namespace spalier::detail
