// The harness for one back end and one combination of types.
#pragma once

#include "device.hpp"
#include "harness.hpp"

namespace spalier::test {

/// A vector with guard values around and between its entries.
template <class Exec, class T>
class GuardedVector {
 public:
  GuardedVector(const Numbers& contents, Layout layout)
      : size_(contents.size()),
        first_(layout == Layout::misaligned ? 5 : 4),
        stride_(layout == Layout::strided ? 3 : 1) {
    std::vector<T> memory(first_ + stride_ * size_ + 4, guard());
    for (std::size_t i = 0; i < size_; ++i) memory[first_ + stride_ * i] = narrowed<T>(contents[i]);
    memory_ = to_device<T, Exec>(memory);
  }

  Kokkos::View<T*, Kokkos::LayoutStride, typename Exec::memory_space,
               Kokkos::MemoryTraits<Kokkos::Unmanaged>>
  view() const {
    return decltype(view())(memory_.data() + first_, Kokkos::LayoutStride(size_, stride_));
  }

  Numbers contents() const {
    std::vector<T> memory = to_host(memory_);
    Numbers numbers(size_);
    for (std::size_t i = 0; i < size_; ++i)
      numbers[i] = widened(std::exchange(memory[first_ + stride_ * i], guard()));
    EXPECT_TRUE(std::all_of(memory.begin(), memory.end(), [](const T& value) {
      return value == guard();
    })) << "memory beside the vector was written";
    return numbers;
  }

 private:
  static T guard() { return T(-777); }

  std::size_t size_;
  std::size_t first_;
  std::size_t stride_;
  Vector<T, Exec> memory_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedSubject final : public Subject {
  using Sum = detail::SumOf<Value, X, Z, Y>;

 public:
  TypedSubject(const HostMatrix& a, const Method& method, Base base, Op applied)
      : method_(method),
        options_(with_algorithm(method.algorithm)),
        // Half the sorted matrices say so.
        a_(on_device<Value, Exec, Index, Offset>(
            a, base, base == Base::zero && a.is_sorted() ? Order::sorted : Order::unknown)) {
    options_.reproducible = method.reproducible;
    options_.with_transpose = true;
    if (method.prepared) prepared_ = prepare(exec_, adapted(a_, applied), options_);
  }

  Numbers multiply(const Product& product) override {
    const ScopedSettings settings;
    settings->simd = method_.simd;
    const GuardedVector<Exec, X> x(product.x, product.layout);
    const GuardedVector<Exec, Z> z(product.z, product.layout);
    // The two-vector form needs z and y to be of one type.
    const bool residual = product.residual || !std::is_same_v<Z, Y>;
    const GuardedVector<Exec, Y> y(residual ? Numbers(product.z.size(), nan) : product.z,
                                   product.layout);
    const auto run = [&](const auto& a, const auto& alpha, const auto& beta) {
      if constexpr (std::is_same_v<Z, Y>) {
        if (!residual) return spmv(exec_, alpha, a, x.view(), beta, y.view(), options_);
      }
      return spmv(exec_, alpha, a, x.view(), beta, z.view(), y.view(), options_);
    };
    const auto run_with = [&](const auto& alpha, const auto& beta) {
      if (method_.prepared) return run(adapted(prepared_, product.op), alpha, beta);
      return run(adapted(a_, product.op), alpha, beta);
    };
    const Sum alpha = narrowed<Sum>(product.alpha);
    const Sum beta = narrowed<Sum>(product.beta);
    using Single = std::conditional_t<detail::is_complex<Sum>, Kokkos::complex<float>, float>;
    if (product.scalars == Scalars::by_value) run_with(alpha, beta);
    if (product.scalars == Scalars::in_views) run_with(in_view(alpha), in_view(beta));
    if (product.scalars == Scalars::alpha_in_float_view)
      run_with(in_view(narrowed<Single>(product.alpha)), beta);
    if (product.scalars == Scalars::beta_in_view) run_with(alpha, in_view(beta));
    return y.contents();
  }

  void set_values(const Numbers& values, bool check_pattern) override {
    overwrite(a_.values(), narrowed<Value>(values));
    if (method_.prepared && check_pattern) prepared_.update_values(exec_, a_);
    if (method_.prepared && !check_pattern) prepared_.update_values(exec_, a_.values());
  }

  Numbers diagonal() override {
    const GuardedVector<Exec, Value> d(Numbers(std::min(a_.rows(), a_.cols()), nan),
                                       Layout::strided);
    spalier::diagonal(exec_, a_, d.view());
    return d.contents();
  }

 private:
  template <class T>
  static Kokkos::View<T, typename Exec::memory_space> in_view(T value) {
    Kokkos::View<T, typename Exec::memory_space> view("scalar");
    Kokkos::deep_copy(view, value);
    return view;
  }

  Exec exec_;
  Method method_;
  Options options_;
  CsrMatrix<Value, Index, Offset, typename Exec::memory_space> a_;
  PreparedMatrix<Value, Index, Exec> prepared_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
  using Sum = detail::SumOf<Value, X, Z, Y>;

 public:
  explicit TypedHarness(const std::string& types)
      : Harness({Exec::name() + ("_" + types), detail::is_cpu<Exec>, detail::Vendor<Exec>::exists,
                 detail::is_complex<Value>, detail::is_complex<X>, sizeof(detail::RealOf<Sum>) == 8,
                 sizeof(detail::RealOf<Y>) == 8,
                 detail::has_one_type<Value, detail::OperandsFor<Value, X, Z, Y>> &&
                     sizeof(Index) == sizeof(Offset)}) {}

  std::unique_ptr<Subject> load(const HostMatrix& a, const Method& method, Base base,
                                Op applied) const override {
    return std::make_unique<TypedSubject<Exec, Value, X, Z, Y, Index, Offset>>(a, method, base,
                                                                               applied);
  }
};

template <class... Types>
struct Combination {
  template <class... Execs>
  static bool add_on(const std::string& name) {
    (harnesses().push_back(std::make_unique<TypedHarness<Execs, Types...>>(name)), ...);
    return true;
  }
};

}  // namespace spalier::test
