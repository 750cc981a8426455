// The pattern of a product on a GPU, row by row as in Gustavson's algorithm. By its size, a row
// goes to a few lanes that merge, a lane group with a bitmap or a hash table, a
// team, many groups with one bitmap, or a sort on the whole device.
#pragma once

#include <spalier/ops/spgemm/gpu/group_rows.hpp>
#include <spalier/ops/spgemm/gpu/merged_rows.hpp>
#include <spalier/ops/spgemm/gpu/shared_rows.hpp>
#include <spalier/ops/spgemm/gpu/sorted_row.hpp>
#include <spalier/ops/spgemm/gpu/team_rows.hpp>
#include <spalier/ops/spgemm/row_counts.hpp>

namespace spalier::detail::spgemm {

/// Finds the pattern of A B, in the arrays that `allocate_pattern` gives. `longest` is at least the
/// length of A's longest row. Waits.
template <class Exec, class Index>
void gpu_product_pattern(const Exec& exec, const FactorPatterns<Index>& factors,
                         std::int64_t longest, const AllocatePattern<Index>& allocate_pattern) {
  using L = Lanes<Exec>;
  using Teams = CollectTeamRows<Exec, Index>;
  enum { of_groups, of_teams, of_sharers, of_sort, lists };
  const std::int64_t rows = factors.a.rows;
  const std::int64_t shortest_shared = SharedRows<Exec, Index>::shortest(factors.b);
  const std::int64_t most_listed = min(rows, factors.a.nnz);
  const std::int64_t most_shared = min(rows, factors.a.nnz / shortest_shared);
  const std::int64_t most_sorted = min(rows, factors.a.nnz / Teams::shortest_sorted);
  const auto memory = allocate<Index>("spalier::spgemm::rows", exec,
                                      lists + 2 * most_listed + most_shared + most_sorted + rows);
  Index* const sizes = memory.data();
  fill_with_zeros(exec, sizes, lists);
  const RowList<Index> for_groups{sizes + lists, sizes + of_groups};
  const RowList<Index> for_teams{for_groups.rows + most_listed, sizes + of_teams};
  const RowList<Index> for_sharers{for_teams.rows + most_listed, sizes + of_sharers};
  const RowList<Index> for_sort{for_sharers.rows + most_shared, sizes + of_sort};
  RowPass<Index> pass{factors, for_sort.rows + most_sorted};
  const int lanes_log2 = merging_lanes_log2<Exec>(factors, longest);

  Index listed[lists] = {};
  SharedRows<Exec, Index> shared_rows;
  std::vector<SortedRow<Exec, Index>> sorted_rows;
  const auto run = [&] {
    const auto label = [&](const char* counts, const char* writes) {
      return pass.writes ? writes : counts;
    };
    const auto read_lists_if = [&](bool may_have_grown) {
      if (!pass.writes && may_have_grown) read_on_host(exec, sizes, listed, lists);
    };
    if (listed[of_groups] < rows) {
      for_each_group(label("spalier::spgemm::count_merged", "spalier::spgemm::write_merged"), exec,
                     divide_up(rows << lanes_log2, L::width),
                     MergeRows<Exec, Index>{{}, pass, for_groups, lanes_log2});
    }
    read_lists_if(true);
    for_each_group(label("spalier::spgemm::count_by_groups", "spalier::spgemm::write_by_groups"),
                   exec, listed[of_groups],
                   CollectGroupRows<Exec, Index>{{}, pass, for_groups.rows, for_teams});
    read_lists_if(listed[of_groups] > 0);
    for_each_group(label("spalier::spgemm::count_by_teams", "spalier::spgemm::write_by_teams"),
                   exec, std::int64_t{listed[of_teams]} * Teams::groups,
                   Teams{{}, pass, for_teams.rows, for_sort, for_sharers, shortest_shared});
    read_lists_if(listed[of_teams] > 0 && most_shared + most_sorted > 0);
    if (!pass.writes) {
      shared_rows = {exec, factors, for_sharers.rows, listed[of_sharers]};
      for (Index k = 0; k < listed[of_sort]; ++k)
        sorted_rows.emplace_back(exec, factors, read_on_host(exec, for_sort.rows + k));
    }
    shared_rows.emit(exec, pass);
    for (const auto& row : sorted_rows) row.emit(exec, pass);
  };
  run();
  const NewPattern<Index> c = allocate_counted(exec, pass.counts, rows, allocate_pattern);
  pass = {factors, pass.counts, /*writes=*/true, c.offsets.reader(), c.indices};
  run();
  if (c.meanwhile) c.meanwhile();
  fence(exec, "spalier::spgemm::pattern");
}

}  // namespace spalier::detail::spgemm
