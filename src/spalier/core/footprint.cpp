#include <spalier/core/footprint.hpp>

#include <algorithm>
#include <numeric>

namespace spalier::detail {
namespace {

/// A footprint whose step is positive.
struct Progression {
  explicit Progression(const Footprint& f)
      : begin(reinterpret_cast<std::intptr_t>(f.first)),
        count(f.step == 0 ? 1 : f.count),
        size(f.size),
        step(f.step == 0 ? f.size : f.step) {}

  std::int64_t at(std::int64_t i) const { return begin + i * step; }
  std::int64_t end() const { return at(count - 1) + size; }

  /// The first element that ends after `address`.
  std::int64_t first_past(std::int64_t address) const {
    return address < begin + size ? 0 : (address - begin - size) / step + 1;
  }

  std::int64_t begin, count, size, step;
};

}  // namespace

bool overlap(const Footprint& a, const Footprint& b) {
  if (a.count == 0 || b.count == 0) return false;
  const Progression p(a);
  const Progression q(b);
  if (p.end() <= q.begin || q.end() <= p.begin) return false;
  // Where p's elements fall between q's repeats with this period, so one period decides.
  const std::int64_t period = q.step / std::gcd(p.step, q.step);
  const std::int64_t first = p.first_past(q.begin);
  for (std::int64_t i = first; i < std::min(p.count, first + period + 1); ++i) {
    const std::int64_t j = q.first_past(p.at(i));
    if (j >= q.count) return false;
    if (q.at(j) < p.at(i) + p.size) return true;
  }
  return false;
}

bool coincide(const Footprint& a, const Footprint& b) {
  return a.first == b.first && a.count == b.count && a.size == b.size &&
         (a.step == b.step || a.count <= 1);
}

}  // namespace spalier::detail
