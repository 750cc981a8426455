#include "driver/mirror.hpp"

#include <atomic>
#include <future>
#include <limits>
#include <thread>

namespace spalier::bench {
namespace {

/// A thread takes so many rows at a time. Fewer balance the work better, and contend more.
constexpr int rows_in_a_share = 4096;

/// The lower triangle and its image. Of a file's values, it has only those of the triangle.
Pattern mirrored_pattern(const Trial& trial) {
  const Pattern& a = trial.pattern;
  std::vector<int> lower_length(a.rows);
  std::vector<std::atomic<int>> images(a.rows);
  for_each_host_row(a.rows, [&](int row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1] && a.indices[k] <= row; ++k) {
      ++lower_length[row];
      if (a.indices[k] < row) ++images[a.indices[k]];
    }
  });

  Pattern whole{a.rows, a.cols, {0}, {}, a.is_complex};
  std::int64_t entries = 0;
  for (int row = 0; row < a.rows; ++row) {
    entries += lower_length[row] + images[row];
    whole.offsets.push_back(static_cast<int>(entries));
  }
  if (entries == 0 || entries > std::numeric_limits<int>::max())
    trial.refuse("the mirrored lower triangle must have from 1 to 2^31 - 1 entries");
  whole.indices.resize(entries);
  whole.values.resize(a.values.empty() ? 0 : entries);

  for_each_host_row(a.rows, [&](int row) {
    for (int k = 0; k < lower_length[row]; ++k) {
      const int column = a.indices[a.offsets[row] + k];
      whole.indices[whole.offsets[row] + k] = column;
      if (!a.values.empty()) whole.values[whole.offsets[row] + k] = a.values[a.offsets[row] + k];
      if (column < row) whole.indices[whole.offsets[column + 1] - images[column]--] = row;
    }
  });
  for_each_host_row(a.rows, [&](int row) {
    std::sort(whole.indices.begin() + whole.offsets[row] + lower_length[row],
              whole.indices.begin() + whole.offsets[row + 1]);
  });
  return whole;
}

}  // namespace

void for_each_host_row(int rows, const std::function<void(int)>& visit) {
  std::atomic<std::int64_t> next = 0;
  const auto work = [&] {
    for (std::int64_t row = 0; (row = next.fetch_add(rows_in_a_share)) < rows;) {
      const std::int64_t end = std::min<std::int64_t>(row + rows_in_a_share, rows);
      for (; row < end; ++row) visit(static_cast<int>(row));
    }
  };
  const unsigned threads =
      std::min<unsigned>(std::thread::hardware_concurrency(), rows / rows_in_a_share);
  std::vector<std::future<void>> helpers;
  for (unsigned i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

Result run_on_whole_matrix(Result (*benchmark)(const Trial&), const Trial& trial) {
  if (trial.one.mirror == Mirror::none) return benchmark(trial);
  trial.need_square();
  const Pattern whole = mirrored_pattern(trial);
  return benchmark({trial.state, whole, trial.one, trial.arguments, trial.in_set, trial.type});
}

}  // namespace spalier::bench
