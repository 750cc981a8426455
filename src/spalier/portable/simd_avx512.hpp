// Eight running sums in an AVX-512 register. Only for files compiled with -mavx512f -mavx512vl.
// ops/spmv/cpu/pack.hpp describes the interface.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace spalier::detail::avx512 {

inline constexpr __mmask8 all_lanes = 0xFF;

/// The instructions for eight numbers of one type. Masked loads give zero in the other lanes.
/// Gathers are made of scalar loads, for the reason that simd_avx2.hpp gives. They read every lane.
template <class Real>
struct Register;

template <>
struct Register<double> {
  __m512d lanes = _mm512_setzero_pd();

  static __m512d load(const double* x, __mmask8 mask) { return _mm512_maskz_loadu_pd(mask, x); }
  template <class Column>
  static __m512d gather(const double* x, const Column* c, __mmask8 mask) {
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
  template <class Column>
  static __m256 gather(const float* x, const Column* c, __mmask8 mask) {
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
    sums_.add(a, Register<Real>::gather(v.x + base, columns, static_cast<__mmask8>(mask)));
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
