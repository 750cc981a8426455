// Eight running sums in AVX2 registers. Only for files compiled with -mavx2 -mfma.
// ops/spmv/cpu/pack.hpp describes the interface.
#pragma once

#include <spalier/portable/simd_columns.hpp>

#include <immintrin.h>

#include <cstdint>

namespace spalier::detail::avx2 {

/// All ones in the 32-bit lanes whose bit is set.
inline __m256i lanes_of(unsigned mask) {
  const __m256i bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
  return _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(static_cast<int>(mask)), bits),
                            bits);
}

/// All ones in the 64-bit lanes whose bit, of the lowest four, is set.
inline __m256i wide_lanes_of(unsigned mask) {
  const __m256i bits = _mm256_setr_epi64x(1, 2, 4, 8);
  return _mm256_cmpeq_epi64(_mm256_and_si256(_mm256_set1_epi64x(mask), bits), bits);
}

struct PackBase {
  static constexpr bool takes_scales = false;
  static constexpr bool is_simd = true;

  static unsigned longer_than(const std::uint8_t* lengths, int step) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(lengths));
    const __m256i longer = _mm256_cmpgt_epi32(_mm256_cvtepu8_epi32(bytes), _mm256_set1_epi32(step));
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(longer)));
  }
};

// Gathers are made of scalar loads: the gather instruction is slower than those on AMD's
// processors, and on Intel's from before 2023 with current microcode.
template <class Real>
class Pack;

template <>
class Pack<double> : public PackBase {
 public:
  template <class Value, class Vectors>
  void add_run(const Value* a, const Vectors& v, std::int64_t first, unsigned mask) {
    const double* x = v.x + first;
    add(a, _mm256_maskload_pd(x, wide_lanes_of(mask)),
        _mm256_maskload_pd(x + 4, wide_lanes_of(mask >> 4U)));
  }

  template <class Value, class Vectors, class Column>
  void add_gathered(const Value* a, const Vectors& v, std::int64_t base, const Column* columns) {
    add(a, gather(v.x + base, columns), gather(v.x + base, columns + 4));
  }

  template <class Value, class Vectors, class Column>
  void add_gathered(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                    unsigned mask) {
    add(a, _mm256_and_pd(gather(v.x + base, columns), _mm256_castsi256_pd(wide_lanes_of(mask))),
        _mm256_and_pd(gather(v.x + base, columns + 4),
                      _mm256_castsi256_pd(wide_lanes_of(mask >> 4U))));
  }

  template <class Value, class Vectors, class Column>
  void add_some(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                unsigned mask) {
    const Pack before = *this;
    add_gathered(a, v, base, columns);
    low_ = _mm256_blendv_pd(before.low_, low_, _mm256_castsi256_pd(wide_lanes_of(mask)));
    high_ = _mm256_blendv_pd(before.high_, high_, _mm256_castsi256_pd(wide_lanes_of(mask >> 4U)));
  }

  template <class Value, class Vectors, class Column>
  void scan(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
            const std::uint8_t* depths) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(depths));
    const __m256i low_depths = _mm256_cvtepu8_epi64(bytes);
    const __m256i high_depths = _mm256_cvtepu8_epi64(_mm_srli_si128(bytes, 4));
    const __m256d low = scan_four(_mm256_mul_pd(load(a), gather(v.x + base, columns)), low_depths);
    __m256d high =
        scan_four(_mm256_mul_pd(load(a + 4), gather(v.x + base, columns + 4)), high_depths);
    high = add_where_deeper(high, high_depths, _mm256_setr_epi64x(0, 1, 2, 3),
                            _mm256_permute4x64_pd(low, 0xFF));
    // The old sums come last, which keeps the chain from step to step short.
    const __m256d before = _mm256_permute4x64_pd(high_, 0xFF);
    low_ = add_where_deeper(low, low_depths, _mm256_set1_epi64x(7), before);
    high_ = add_where_deeper(high, high_depths, _mm256_set1_epi64x(7), before);
  }

  template <class Value>
  void add_strided(const Value* a, std::int64_t stride, const double* x) {
    add(x, load(a, stride), load(a + 4 * stride, stride));
  }

  double total() const {
    const __m256d four = _mm256_add_pd(low_, high_);
    const __m128d two = _mm_add_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
    return _mm_cvtsd_f64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
  }

  void store(double* sums) const {
    _mm256_storeu_pd(sums, low_);
    _mm256_storeu_pd(sums + 4, high_);
  }

  template <class Value, class Vectors>
  static double product(Value a, const Vectors& v, std::int64_t base, std::int64_t column) {
    return a * (v.x + base)[column];
  }

 private:
  static __m256d load(const double* a) { return _mm256_loadu_pd(a); }
  static __m256d load(const float* a) { return _mm256_cvtps_pd(_mm_loadu_ps(a)); }
  static __m256d load(const double* a, std::int64_t n) {
    return _mm256_setr_pd(a[0], a[n], a[2 * n], a[3 * n]);
  }
  static __m256d load(const float* a, std::int64_t n) {
    return _mm256_cvtps_pd(_mm_setr_ps(a[0], a[n], a[2 * n], a[3 * n]));
  }

  template <class Column>
  static __m256d gather(const double* x, const Column* columns) {
    const auto at = [&](int lane) { return x[column_of_lane(columns, lane)]; };
    return _mm256_setr_pd(at(0), at(1), at(2), at(3));
  }

  static __m256d add_where_deeper(__m256d sums, __m256i depths, __m256i than, __m256d x) {
    return _mm256_add_pd(sums,
                         _mm256_and_pd(x, _mm256_castsi256_pd(_mm256_cmpgt_epi64(depths, than))));
  }

  /// Scans each pair, and then joins the two. No depth is above 8.
  static __m256d scan_four(__m256d sums, __m256i depths) {
    sums = add_where_deeper(sums, depths, _mm256_setr_epi64x(8, 0, 8, 0), _mm256_movedup_pd(sums));
    return add_where_deeper(sums, depths, _mm256_setr_epi64x(8, 8, 0, 1),
                            _mm256_permute4x64_pd(sums, 0x55));
  }

  template <class Value>
  void add(const Value* a, __m256d x_low, __m256d x_high) {
    low_ = _mm256_fmadd_pd(load(a), x_low, low_);
    high_ = _mm256_fmadd_pd(load(a + 4), x_high, high_);
  }

  __m256d low_ = _mm256_setzero_pd();
  __m256d high_ = _mm256_setzero_pd();
};

template <>
class Pack<float> : public PackBase {
 public:
  template <class Vectors>
  void add_run(const float* a, const Vectors& v, std::int64_t first, unsigned mask) {
    add(a, _mm256_maskload_ps(v.x + first, lanes_of(mask)));
  }

  template <class Vectors, class Column>
  void add_gathered(const float* a, const Vectors& v, std::int64_t base, const Column* columns) {
    add(a, gather(v.x + base, columns));
  }

  template <class Vectors, class Column>
  void add_gathered(const float* a, const Vectors& v, std::int64_t base, const Column* columns,
                    unsigned mask) {
    add(a, _mm256_and_ps(gather(v.x + base, columns), _mm256_castsi256_ps(lanes_of(mask))));
  }

  template <class Vectors, class Column>
  void add_some(const float* a, const Vectors& v, std::int64_t base, const Column* columns,
                unsigned mask) {
    const __m256 before = sums_;
    add_gathered(a, v, base, columns);
    sums_ = _mm256_blendv_ps(before, sums_, _mm256_castsi256_ps(lanes_of(mask)));
  }

  template <class Vectors, class Column>
  void scan(const float* a, const Vectors& v, std::int64_t base, const Column* columns,
            const std::uint8_t* depths) {
    const __m256i wide =
        _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(depths)));
    const __m256 before = sums_;
    sums_ = _mm256_mul_ps(_mm256_loadu_ps(a), gather(v.x + base, columns));
    const auto add_if_deeper = [&](__m256i than, __m256 x, __m256i from) {
      sums_ =
          _mm256_add_ps(sums_, _mm256_and_ps(_mm256_permutevar8x32_ps(x, from),
                                             _mm256_castsi256_ps(_mm256_cmpgt_epi32(wide, than))));
    };
    add_if_deeper(_mm256_setr_epi32(8, 0, 0, 0, 0, 0, 0, 0), sums_,
                  _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
    add_if_deeper(_mm256_setr_epi32(8, 8, 1, 1, 1, 1, 1, 1), sums_,
                  _mm256_setr_epi32(0, 0, 0, 1, 2, 3, 4, 5));
    add_if_deeper(_mm256_setr_epi32(8, 8, 8, 8, 3, 3, 3, 3), sums_,
                  _mm256_setr_epi32(0, 0, 0, 0, 0, 1, 2, 3));
    add_if_deeper(_mm256_set1_epi32(7), before, _mm256_set1_epi32(7));
  }

  void add_strided(const float* a, std::int64_t n, const float* x) {
    const float* const b = a + 4 * n;
    add(x, _mm256_setr_ps(a[0], a[n], a[2 * n], a[3 * n], b[0], b[n], b[2 * n], b[3 * n]));
  }

  float total() const {
    const __m128 four = _mm_add_ps(_mm256_castps256_ps128(sums_), _mm256_extractf128_ps(sums_, 1));
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
  }

  void store(float* sums) const { _mm256_storeu_ps(sums, sums_); }

  template <class Vectors>
  static float product(float a, const Vectors& v, std::int64_t base, std::int64_t column) {
    return a * (v.x + base)[column];
  }

 private:
  template <class Column>
  static __m256 gather(const float* x, const Column* columns) {
    const auto at = [&](int lane) { return x[column_of_lane(columns, lane)]; };
    return _mm256_setr_ps(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
  }

  void add(const float* a, __m256 x) { sums_ = _mm256_fmadd_ps(_mm256_loadu_ps(a), x, sums_); }

  __m256 sums_ = _mm256_setzero_ps();
};

}  // namespace spalier::detail::avx2
