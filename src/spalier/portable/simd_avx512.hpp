// Eight running sums in an AVX-512 register. Only for files compiled with -mavx512f -mavx512vl.
// ops/spmv/cpu/pack.hpp describes the interface.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace spalier::detail::avx512 {

inline constexpr __mmask8 all_lanes = 0xFF;

inline __m256i load_columns(const std::uint16_t* columns) {
  return _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(columns)));
}
inline __m256i load_columns(const std::int32_t* columns) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(columns));
}
inline __m512i load_columns(const std::int64_t* columns) { return _mm512_loadu_si512(columns); }

/// The instructions for eight numbers of one type. Masked loads give zero in the other lanes.
template <class Real>
struct Register;

template <>
struct Register<double> {
  __m512d lanes = _mm512_setzero_pd();

  static __m512d load(const double* x, __mmask8 mask) { return _mm512_maskz_loadu_pd(mask, x); }
  static __m512d gather(const double* x, __m256i columns, __mmask8 mask) {
    return _mm512_mask_i32gather_pd(_mm512_setzero_pd(), mask, columns, x, sizeof(double));
  }
  static __m512d gather(const double* x, __m512i columns, __mmask8 mask) {
    return _mm512_mask_i64gather_pd(_mm512_setzero_pd(), mask, columns, x, sizeof(double));
  }
  template <class Column>
  static __m512d load_each(const double* x, const Column* c, __mmask8 mask) {
    return _mm512_maskz_mov_pd(mask, _mm512_setr_pd(x[c[0]], x[c[1]], x[c[2]], x[c[3]], x[c[4]],
                                                    x[c[5]], x[c[6]], x[c[7]]));
  }
  void add(const double* a, __m512d x) { lanes = _mm512_fmadd_pd(_mm512_loadu_pd(a), x, lanes); }
  void add(const float* a, __m512d x) {
    lanes = _mm512_fmadd_pd(_mm512_maskz_cvtps_pd(all_lanes, _mm256_loadu_ps(a)), x, lanes);
  }
  void store(double* sums) const { _mm512_storeu_pd(sums, lanes); }
};

template <>
struct Register<float> {
  __m256 lanes = _mm256_setzero_ps();

  static __m256 load(const float* x, __mmask8 mask) { return _mm256_maskz_loadu_ps(mask, x); }
  static __m256 gather(const float* x, __m256i columns, __mmask8 mask) {
    return _mm256_mmask_i32gather_ps(_mm256_setzero_ps(), mask, columns, x, sizeof(float));
  }
  static __m256 gather(const float* x, __m512i columns, __mmask8 mask) {
    return _mm512_mask_i64gather_ps(_mm256_setzero_ps(), mask, columns, x, sizeof(float));
  }
  template <class Column>
  static __m256 load_each(const float* x, const Column* c, __mmask8 mask) {
    return _mm256_maskz_mov_ps(mask, _mm256_setr_ps(x[c[0]], x[c[1]], x[c[2]], x[c[3]], x[c[4]],
                                                    x[c[5]], x[c[6]], x[c[7]]));
  }
  void add(const float* a, __m256 x) { lanes = _mm256_fmadd_ps(_mm256_loadu_ps(a), x, lanes); }
  void store(float* sums) const { _mm256_storeu_ps(sums, lanes); }
};

template <class Real>
class Pack {
 public:
  static constexpr bool takes_scales = false;

  template <class Value, class Vectors>
  void add_run(const Value* a, const Vectors& v, std::int64_t first, unsigned mask) {
    sums_.add(a, Register<Real>::load(v.x + first, static_cast<__mmask8>(mask)));
  }

  template <class Value, class Vectors, class Column>
  void add_gathered(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                    unsigned mask = all_lanes) {
    const auto lanes = static_cast<__mmask8>(mask);
    // On AMD's processors the gather instruction is slower than eight scalar loads.
    sums_.add(a, __builtin_cpu_is("amd")
                     ? Register<Real>::load_each(v.x + base, columns, lanes)
                     : Register<Real>::gather(v.x + base, load_columns(columns), lanes));
  }

  void store(Real* sums) const { sums_.store(sums); }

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
