// Eight running sums in an AVX-512 register. Only for files compiled with -mavx512f -mavx512vl.
// ops/spmv/cpu/pack.hpp describes the interface.
#pragma once

#include <spalier/portable/simd_columns.hpp>

#include <immintrin.h>

#include <cstdint>

namespace spalier::detail::avx512 {

inline constexpr __mmask8 all_lanes = 0xFF;

inline __m256 strided(const float* a, std::int64_t n) {
  const float* const b = a + 4 * n;
  return _mm256_setr_ps(a[0], a[n], a[2 * n], a[3 * n], b[0], b[n], b[2 * n], b[3 * n]);
}

/// The instructions for eight numbers of one type. Masked loads give zero in the other lanes.
/// Gathers are made of scalar loads, for the reason that simd_avx2.hpp gives. They read every lane.
template <class Real>
struct Register;

template <>
struct Register<double> {
  __m512d lanes = _mm512_setzero_pd();

  static __m512d load(const double* x, __mmask8 mask) { return _mm512_maskz_loadu_pd(mask, x); }
  template <class Column>
  static __m512d gather(const double* x, const Column* columns, __mmask8 mask) {
    const auto at = [&](int lane) { return x[column_of_lane(columns, lane)]; };
    return _mm512_maskz_mov_pd(
        mask, _mm512_setr_pd(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)));
  }
  static __m512d values(const double* a) { return _mm512_loadu_pd(a); }
  static __m512d values(const float* a) {
    return _mm512_maskz_cvtps_pd(all_lanes, _mm256_loadu_ps(a));
  }
  template <class Value>
  void add(const Value* a, __m512d x, __mmask8 mask = all_lanes) {
    lanes = _mm512_mask3_fmadd_pd(values(a), x, lanes, mask);
  }
  void add_strided(const double* a, std::int64_t n, const double* x) {
    const double* const b = a + 4 * n;
    add(x, _mm512_setr_pd(a[0], a[n], a[2 * n], a[3 * n], b[0], b[n], b[2 * n], b[3 * n]));
  }
  void add_strided(const float* a, std::int64_t n, const double* x) {
    add(x, _mm512_maskz_cvtps_pd(all_lanes, strided(a, n)));
  }
  /// Adds to each lane of the mask the one `distance` before it, if there is one.
  template <int distance>
  void add_earlier(__mmask8 mask) {
    const __m512i moved = _mm512_maskz_alignr_epi64(all_lanes, _mm512_castpd_si512(lanes),
                                                    _mm512_setzero_si512(), 8 - distance);
    lanes = _mm512_mask_add_pd(lanes, mask, lanes, _mm512_castsi512_pd(moved));
  }
  void add_last_of(const Register& other, __mmask8 mask) {
    lanes = _mm512_mask_add_pd(
        lanes, mask, lanes,
        _mm512_maskz_permutexvar_pd(all_lanes, _mm512_set1_epi64(7), other.lanes));
  }
  double total() const {
    const __m256d four = _mm256_add_pd(_mm512_maskz_extractf64x4_pd(all_lanes, lanes, 0),
                                       _mm512_maskz_extractf64x4_pd(all_lanes, lanes, 1));
    const __m128d two = _mm_add_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
    return _mm_cvtsd_f64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
  }
  void store(double* sums) const { _mm512_storeu_pd(sums, lanes); }
};

template <>
struct Register<float> {
  __m256 lanes = _mm256_setzero_ps();

  static __m256 load(const float* x, __mmask8 mask) { return _mm256_maskz_loadu_ps(mask, x); }
  template <class Column>
  static __m256 gather(const float* x, const Column* columns, __mmask8 mask) {
    const auto at = [&](int lane) { return x[column_of_lane(columns, lane)]; };
    return _mm256_maskz_mov_ps(
        mask, _mm256_setr_ps(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)));
  }
  void add(const float* a, __m256 x, __mmask8 mask = all_lanes) {
    lanes = _mm256_mask3_fmadd_ps(_mm256_loadu_ps(a), x, lanes, mask);
  }
  void add_strided(const float* a, std::int64_t n, const float* x) { add(x, strided(a, n)); }
  template <int distance>
  void add_earlier(__mmask8 mask) {
    const __m256i moved =
        _mm256_alignr_epi32(_mm256_castps_si256(lanes), _mm256_setzero_si256(), 8 - distance);
    lanes = _mm256_mask_add_ps(lanes, mask, lanes, _mm256_castsi256_ps(moved));
  }
  void add_last_of(const Register& other, __mmask8 mask) {
    lanes = _mm256_mask_add_ps(lanes, mask, lanes,
                               _mm256_permutevar8x32_ps(other.lanes, _mm256_set1_epi32(7)));
  }
  float total() const {
    const __m128 four = _mm_add_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
  }
  void store(float* sums) const { _mm256_storeu_ps(sums, lanes); }
};

template <class Real>
class Pack {
 public:
  static constexpr bool takes_scales = false;
  static constexpr bool is_simd = true;

  template <class Value, class Vectors>
  void add_run(const Value* a, const Vectors& v, std::int64_t first, unsigned mask) {
    sums_.add(a, Register<Real>::load(v.x + first, static_cast<__mmask8>(mask)));
  }

  template <class Value, class Vectors, class Column>
  void add_gathered(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                    unsigned mask = all_lanes) {
    sums_.add(a, Register<Real>::gather(v.x + base, columns, static_cast<__mmask8>(mask)));
  }

  template <class Value, class Vectors, class Column>
  void add_some(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                unsigned mask) {
    sums_.add(a, Register<Real>::gather(v.x + base, columns, all_lanes),
              static_cast<__mmask8>(mask));
  }

  template <class Value, class Vectors, class Column>
  void scan(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
            const std::uint8_t* depths) {
    const auto at_least = [&](int depth) {
      return static_cast<__mmask8>(longer_than(depths, depth - 1));
    };
    Register<Real> next;
    next.add(a, Register<Real>::gather(v.x + base, columns, all_lanes));
    next.template add_earlier<1>(at_least(1));
    next.template add_earlier<2>(at_least(2));
    next.template add_earlier<4>(at_least(4));
    next.add_last_of(sums_, at_least(8));
    sums_ = next;
  }

  template <class Value>
  void add_strided(const Value* a, std::int64_t stride, const Real* x) {
    sums_.add_strided(a, stride, x);
  }

  void store(Real* sums) const { sums_.store(sums); }
  Real total() const { return sums_.total(); }

  static unsigned longer_than(const std::uint8_t* lengths, int step) {
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(lengths));
    return _mm256_cmpgt_epi32_mask(_mm256_cvtepu8_epi32(bytes), _mm256_set1_epi32(step));
  }

  template <class Value, class Vectors>
  static Real product(Value a, const Vectors& v, std::int64_t base, std::int64_t column) {
    return a * (v.x + base)[column];
  }

 private:
  Register<Real> sums_;
};

}  // namespace spalier::detail::avx512
