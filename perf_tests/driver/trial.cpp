#include "driver/trial.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace spalier::bench {
namespace {

bool fills(const Pattern& a, std::int64_t slots) { return 3 * a.nnz() >= 2 * slots; }

std::int64_t count_blocks(const Pattern& a, int side) {
  std::vector<int> last_row(a.cols / side, -1);
  std::int64_t blocks = 0;
  for (int row = 0; row < a.rows / side; ++row) {
    for (int k = a.offsets[row * side]; k < a.offsets[(row + 1) * side]; ++k)
      blocks += std::exchange(last_row[a.indices[k] / side], row) != row ? 1 : 0;
  }
  return blocks;
}

}  // namespace

void Trial::refuse(const std::string& reason) const {
  if (in_set) throw Unsuited(reason);
  throw std::invalid_argument(reason);
}

void Trial::need_even_rows() const {
  int longest = 0;
  for (int row = 0; row < pattern.rows; ++row)
    longest = std::max(longest, pattern.offsets[row + 1] - pattern.offsets[row]);
  if (in_set && !fills(pattern, std::int64_t{pattern.rows} * longest))
    refuse("over a third of ELL would be padding");
}

void Trial::need_small_shape() const {
  if (std::int64_t{pattern.rows} * pattern.cols > 1 << 28)
    refuse("the matrix has over 2^28 rows times columns");
}

void Trial::need_square() const {
  if (pattern.rows != pattern.cols)
    refuse(detail::join("the matrix is not square, but ", pattern.rows, " x ", pattern.cols));
}

void Trial::need_values_to_fit() const {
  const bool is_single = arguments.narrow || type.find("float") != std::string::npos;
  const double largest =
      is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  for (const Pattern* matrix : {&pattern, second_factor}) {
    if (matrix == nullptr || matrix->values.empty()) continue;
    if (matrix->is_complex && type.find("complex") == std::string::npos)
      refuse("the file's values are complex, and --type is not");
    for (const std::complex<double>& value : matrix->values) {
      if (std::fabs(value.real()) <= largest && std::fabs(value.imag()) <= largest) continue;
      refuse(detail::join("a value of the file is not finite in ", is_single ? "float" : "double"));
    }
  }
}

int Trial::block() const {
  const auto divides = [&](int side) {
    return pattern.rows % side == 0 && pattern.cols % side == 0;
  };
  if (arguments.block > 0) {
    if (!divides(arguments.block))
      refuse(detail::join("the block of ", arguments.block, " does not divide the matrix of ",
                          pattern.rows, " x ", pattern.cols));
    return arguments.block;
  }
  // A block that is full beats a larger one that is not.
  int best = 0;
  for (int side = 8; side > 1; --side) {
    if (!divides(side)) continue;
    const std::int64_t slots = count_blocks(pattern, side) * side * side;
    if (slots == pattern.nnz()) return side;
    if (best == 0 && fills(pattern, slots)) best = side;
  }
  if (best == 0) refuse("the matrix fills no blocks from 2 x 2 to 8 x 8; give --block");
  return best;
}

Result Trial::describe(std::size_t value_bytes) const {
  Result result;
  result.rows = pattern.rows;
  result.cols = pattern.cols;
  result.nnz = static_cast<double>(pattern.nnz());
  result.index_bytes = arguments.index_bytes;
  result.csr_bytes = result.nnz * static_cast<double>(value_bytes) +
                     (result.nnz + result.rows + 1) * result.index_bytes;
  return result;
}

Result Trial::run(std::size_t value_bytes, std::vector<Contender> contenders,
                  const Check& check) const {
  const auto is_unwanted = [&](const Contender& c) { return !arguments.wants(c.library); };
  contenders.erase(std::remove_if(contenders.begin(), contenders.end(), is_unwanted),
                   contenders.end());
  if (contenders.empty()) refuse("no library of --backend is timed on this case");
  Result result = describe(value_bytes);
  result.measurements = race(state, contenders, check);
  return result;
}

}  // namespace spalier::bench
