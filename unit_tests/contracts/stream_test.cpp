// CUDA streams and graphs.
#include "every_call.hpp"
#include "support/device.hpp"
#include "support/host_triangles.hpp"
#include "support/methods.hpp"

#include <spalier/convert.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/spmv/algorithms.hpp>
#include <spalier/prepare.hpp>
#include <spalier/sddmm.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsm.hpp>
#include <spalier/spsv.hpp>
#include <spalier/vector_operations.hpp>

#include <future>

namespace spalier::test {
namespace {

using Doubles = std::vector<double>;
using ByRows = Kokkos::View<double**, Kokkos::LayoutRight>;

struct WriteLate {
  double* x;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
#ifdef __CUDA_ARCH__
    for (const long long start = clock64(); clock64() - start < 20'000'000;) {
    }
#endif
    x[i] = static_cast<double>(i + 1);
  }
};

class OnAStream : public testing::Test {
 protected:
  static cudaStream_t new_stream() {
    cudaStream_t stream = nullptr;
    EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    return stream;
  }

  /// Calls check(multiply) for each way to multiply by `a`, plain and prepared.
  template <class Alpha, class Check>
  void each_product(const CsrMatrix<double>& a, const Alpha& alpha, const Vector<double>& x,
                    const Vector<double>& y, bool with_plain_vendor, const Check& check) const {
    std::vector<std::string> algorithms = algorithm_names(detail::spmv::algorithms::table, false);
    if (SPALIER_HAS_CUSPARSE) algorithms.emplace_back("cusparse-csr-alg1");
    for (const std::string& algorithm : algorithms) {
      SCOPED_TRACE(algorithm);
      const Options options = with_algorithm(algorithm);
      const auto p = prepare(exec_, a, options);
      check([&] { spmv(exec_, alpha, p, x, 0, y); });
      if (algorithm == "row-groups" || (with_plain_vendor && algorithm == "cusparse-csr-alg1")) {
        check([&] { spmv(exec_, alpha, a, x, 0, y, options); });
      }
    }
  }

  using Graph = std::shared_ptr<std::remove_pointer_t<cudaGraphExec_t>>;

  /// Runs the calls once to warm them up, and captures a second run.
  Graph capture(const std::function<void()>& calls) const {
    calls();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    EXPECT_EQ(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    EXPECT_EQ(cudaStreamEndCapture(stream_, &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiateWithFlags(&replay, graph, 0), cudaSuccess);
    cudaGraphDestroy(graph);
    return {replay, cudaGraphExecDestroy};
  }

  // The stream outlives Kokkos, whose finalize hook frees what the library holds for it.
  cudaStream_t stream_ = new_stream();
  Kokkos::Cuda exec_{stream_};
};

TEST_F(OnAStream, AProductFollowsEarlierWorkOnThatStreamAlone) {
  const Vector<double> x("x", 3);
  const Vector<double> y("y", 3);
  each_product(on_device(small_matrix()), 1.0, x, y, true, [&](const auto& multiply) {
    Kokkos::deep_copy(x, 0);
    Kokkos::deep_copy(y, 0);
    detail::for_each("write_late", exec_, 3, WriteLate{x.data()});
    multiply();
    Doubles found(3);
    cudaMemcpyAsync(found.data(), y.data(), 3 * sizeof(double), cudaMemcpyDeviceToHost, stream_);
    ASSERT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
    EXPECT_EQ(found, (Doubles{7, 0, 18}));
  });
}

TEST_F(OnAStream, AGraphReplaysAProductWithNewInputs) {
  const HostMatrix a = skewed(8000);
  const Vector<double> x("x", a.cols);
  const Vector<double> y("y", a.rows);
  const Kokkos::View<double> alpha("alpha");
  each_product(on_device(a), alpha, x, y, false, [&](const auto& multiply) {
    const Graph replay = capture(multiply);
    for (const unsigned turn : {1U, 2U, 3U}) {
      const Numbers input = whole_numbers(a.cols, false, turn);
      overwrite(x, narrowed<double>(input));
      Kokkos::deep_copy(alpha, turn);
      ASSERT_EQ(cudaGraphLaunch(replay.get(), stream_), cudaSuccess);
      exec_.fence();
      EXPECT_TRUE(to_host(y) ==
                  narrowed<double>(reference_product(turn, a, Op::normal, input, 0, {})));
    }
  });
}

TEST_F(OnAStream, AGraphReplaysASmootherAndADotProductWithNewValues) {
  HostMatrix pattern = stencil(12, 2);
  const auto with_diagonal = [&](double diagonal) {
    for (std::int64_t row = 0; row < pattern.rows; ++row) {
      for (std::int64_t k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k)
        pattern.values[k] = pattern.indices[k] == row ? diagonal : -1;
    }
    return on_device(pattern);
  };
  const auto a = with_diagonal(14);
  const auto later = with_diagonal(40);
  const Vector<double> b = to_device(narrowed<double>(whole_numbers(pattern.rows, false, 1)));
  const Vector<double> x("x", pattern.rows);
  const Vector<double> r("r", pattern.rows);
  const Kokkos::View<double> dot("dot");
  const auto expect_replay = [&](const auto& method) {
    const auto run = [&](const Preconditioner<double>& m) {
      precondition(exec_, m, b, x);
      smooth(exec_, m, b, x, r);
      spmv_dot(exec_, 1, a, x, 1, x, r, dot);
    };
    const auto results = [&] {
      exec_.fence();
      return std::tuple(to_host(x), to_host(r), to_host(dot));
    };
    Preconditioner<double> m = prepare(exec_, a, method);
    const Graph replay = capture([&] { run(m); });
    const auto before = results();
    run(prepare(exec_, later, method));
    const auto expected = results();
    EXPECT_TRUE(expected != before);
    m.update_values(exec_, later);
    for (int turn = 0; turn < 3; ++turn) {
      Kokkos::deep_copy(x, nan);
      ASSERT_EQ(cudaGraphLaunch(replay.get(), stream_), cudaSuccess);
      EXPECT_TRUE(results() == expected) << m.describe();
    }
  };
  expect_replay(Jacobi{1, 0.5});
  expect_replay(Chebyshev{3});
  expect_replay(GaussSeidel{1, Sweep::symmetric, 1.2});
  expect_replay(GaussSeidel{2, Sweep::symmetric, 1, Ordering::colored});
  expect_replay(Ilu{1, Ordering::colored, 0, true});
}

TEST_F(OnAStream, AGraphReplaysOtherFormatsAndVectorOperations) {
  const auto a = on_device(small_matrix());
  const auto coo = to_coo(exec_, a);
  const auto ell = to_ell(exec_, a);
  const auto bsr = to_bsr(exec_, a, {3, 3});
  const SparseVector v(3, to_device<int>({2, 0}), to_device<double>({1, 2}));
  const Vector<double> x = to_device<double>({1, 2, 3});
  const Vector<double> y("y", 3);
  const Kokkos::View<double> alpha("alpha");
  const Kokkos::View<double> dot("dot");
  const auto calls = [&] {
    spmv(exec_, alpha, coo, x, 0, y);
    spmv(exec_, alpha, ell, x, 1, y);
    spmv(exec_, alpha, bsr, x, 1, y);
    axpby(exec_, alpha, v, 2, y);
    dotu(exec_, v, y, dot);
  };
  const Graph replay = capture(calls);
  for (const double turn : {1, 2, 3}) {
    Kokkos::deep_copy(alpha, turn);
    ASSERT_EQ(cudaGraphLaunch(replay.get(), stream_), cudaSuccess);
    exec_.fence();
    EXPECT_EQ(to_host(y), (Doubles{44 * turn, 0, 109 * turn}));
    EXPECT_EQ(to_host(dot), Doubles{197 * turn});
  }
}

TEST_F(OnAStream, DenseProductsFollowEarlierWorkOnThatStreamAlone) {
  const auto a = on_device(small_matrix(), Base::zero, Order::sorted);
  const auto s = a.with_values(Vector<double>("s", 4));
  const ByRows b("b", 3, 2);
  const ByRows c("c", 3, 2);
  const auto after_a_slow_write = [&](const double* output, std::size_t size,
                                      const std::function<void()>& call) {
    Kokkos::deep_copy(b, 0);
    Kokkos::deep_copy(c, 0);
    detail::for_each("write_late", exec_, 6, WriteLate{b.data()});
    call();
    Doubles found(size);
    cudaMemcpyAsync(found.data(), output, size * sizeof(double), cudaMemcpyDeviceToHost, stream_);
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
    return found;
  };
  std::vector<std::string> algorithms{"row-groups", "bundled"};
  if (SPALIER_HAS_CUSPARSE) algorithms.emplace_back("cusparse-csr-alg1");
  for (const std::string& algorithm : algorithms) {
    SCOPED_TRACE(algorithm);
    Options options = with_algorithm(algorithm);
    options.columns = 2;
    const auto p = prepare(exec_, a, options);
    const Doubles product{11, 14, 0, 0, 29, 36};
    EXPECT_EQ(after_a_slow_write(c.data(), 6, [&] { spmm(exec_, 1, p, b, 0, c); }), product);
    if (algorithm == "bundled") continue;
    EXPECT_EQ(after_a_slow_write(c.data(), 6, [&] { spmm(exec_, 1, a, b, 0, c, options); }),
              product);
    EXPECT_EQ(after_a_slow_write(s.values().data(), 4,
                                 [&] { sddmm(exec_, 1, b, transposed(b), 0, s, options); }),
              (Doubles{5, 17, 39, 61}));
  }
}

TEST_F(OnAStream, AGraphReplaysDenseProductsWithNewInputs) {
  // Rows that are split, and a column-major B that is packed: both use the scratch.
  const HostMatrix pattern = skewed(8000);
  const std::int64_t rows = pattern.rows;
  const std::int64_t cols = pattern.cols;
  const auto a = on_device(pattern);
  const auto s = a.with_values(Vector<double>("s", a.nnz()));
  Options options;
  options.columns = 8;
  const auto p = prepare(exec_, a, options);
  const Kokkos::View<double**, Kokkos::LayoutLeft> b("b", cols, 8);
  const ByRows c("c", rows, 8);
  const ByRows back("back", cols, 8);
  const Kokkos::View<double> alpha("alpha");
  const Graph replay = capture([&] {
    spmm(exec_, alpha, a, b, 0, c);
    spmm(exec_, alpha, p, b, 1, c);
    spmm(exec_, alpha, transposed(a), c, 0, back);
    sddmm(exec_, alpha, c, transposed(b), 0, s);
  });
  for (const unsigned turn : {1U, 2U, 3U}) {
    const HostDense transpose{1, 8, cols, whole_numbers(8 * cols, false, turn)};
    HostDense input = filled(1, cols, 8, 0);
    for (std::int64_t k = 0; k < 8 * cols; ++k) input.items[k] = transpose.row(0, k % 8)[k / 8];
    overwrite(Vector<double>(b.data(), b.size()), narrowed<double>(transpose.items));
    Kokkos::deep_copy(alpha, turn);
    ASSERT_EQ(cudaGraphLaunch(replay.get(), stream_), cudaSuccess);
    exec_.fence();
    const HostDense product =
        reference_spmm(2.0 * turn, {pattern}, Op::normal, input, 0, filled(1, rows, 8, 0), 1);
    EXPECT_TRUE(widened(to_host(c)) == product.items);
    const HostDense scattered =
        reference_spmm(1.0 * turn, {pattern}, Op::transposed, product, 0, input, 1);
    EXPECT_TRUE(widened(to_host(back)) == scattered.items);
    EXPECT_TRUE(widened(to_host(s.values())) ==
                reference_sddmm(turn, product, transpose, 0, {pattern}));
  }
}

TEST_F(OnAStream, AConversionFollowsEarlierWorkOnThatStream) {
  const auto a = on_device(from_dense({{9, 0}, {9, 9}}));
  detail::for_each("write_late", exec_, 3, WriteLate{a.values().data()});
  EXPECT_EQ(to_host(to_csr(exec_, adjoint(to_coo(exec_, a))).values()), (Doubles{1, 2, 3}));
}

class SolveOnAStream : public OnAStream {
 protected:
  /// Each algorithm; cuSPARSE both column by column and in panels.
  static std::vector<Options> each_choice() {
    std::vector<Options> all;
    for (const std::string& name : algorithm_names(detail::solve::algorithms::table, false))
      all.push_back(with_algorithm(name));
#if SPALIER_HAS_CUSPARSE
    all.insert(all.end(), 2, with_algorithm("cusparse-solve"));
    all.back().columns = 2;
#endif
    return all;
  }
};

TEST_F(SolveOnAStream, ASolveFollowsEarlierWorkOnThatStreamAlone) {
  const auto t = lower(on_device(from_dense({{1, 0, 0}, {1, 1, 0}, {0, 1, 2}})));
  const ByRows b("b", 3, 2);
  const ByRows x("x", 3, 2);
  const Vector<double> b_head(b.data(), 3);
  const Vector<double> x_head(x.data(), 3);
  const auto after_a_slow_write = [&](std::size_t size, const std::function<void()>& call) {
    call();  // a first call may allocate, which waits for every stream
    exec_.fence();
    Kokkos::deep_copy(b, 0);
    Kokkos::deep_copy(x, 0);
    detail::for_each("write_late", exec_, 6, WriteLate{b.data()});
    call();
    Doubles found(size);
    cudaMemcpyAsync(found.data(), x.data(), size * sizeof(double), cudaMemcpyDeviceToHost, stream_);
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
    return found;
  };
  const Doubles one{1, 1, 1};
  const Doubles two{1, 2, 2, 2, 1.5, 2};
  for (const Options& options : each_choice()) {
    SCOPED_TRACE(options.algorithm);
    const auto p = prepare(exec_, t, options);
    EXPECT_EQ(after_a_slow_write(3, [&] { spsv(exec_, 1, p, b_head, x_head); }), one);
    EXPECT_EQ(after_a_slow_write(6, [&] { spsm(exec_, 1, p, b, x); }), two);
    EXPECT_EQ(after_a_slow_write(3, [&] { spsv(exec_, 1, t, b_head, x_head, options); }), one);
    EXPECT_EQ(after_a_slow_write(6, [&] { spsm(exec_, 1, t, b, x, options); }), two);
  }
}

TEST_F(SolveOnAStream, PrepareAndUpdatesFollowEarlierWorkOnThatStream) {
  const auto a = on_device(from_dense({{1, 0}, {1, 1}}));
  const Vector<double> b = to_device<double>({1, 2});
  const Vector<double> x("x", 2);
  // Until the slow kernel ends, the pivots are zero.
  const auto write_values_late = [&] {
    Kokkos::deep_copy(a.values(), 0);
    detail::for_each("write_late", exec_, 3, WriteLate{a.values().data()});
  };
  for (const Options& options : each_choice()) {
    write_values_late();
    auto p = prepare(exec_, lower(a), options);
    write_values_late();
    p.update_values(exec_, a.values());
    Kokkos::deep_copy(x, 9);
    spsv(exec_, 1, p, b, x);
    exec_.fence();
    EXPECT_EQ(to_host(x), (Doubles{1, 0})) << options.algorithm;
  }
}

TEST_F(SolveOnAStream, AGraphReplaysPreparedSolvesWithNewInputs) {
  constexpr std::int64_t columns = 5;
  const HostStored pattern = store_triangle(mixed_dependencies(), {});
  const std::int64_t rows = pattern.rows;
  const HostStored stored = with_triangle_values(
      pattern, {}, whole_numbers(pattern.values.size(), false, 1), exact_pivots(rows, false, 1));
  const HostTriangle t(stored, {});
  const HostTriangle transpose(stored, Selection().under(Op::transposed));
  const auto a = on_device(stored.entries());
  const Vector<double> b("b", rows);
  const Vector<double> x("x", rows);
  const ByRows in_place("in place", rows, columns);
  const Kokkos::View<double> alpha("alpha");
  const auto system_for = [&](const HostTriangle& triangle, std::int64_t width, unsigned turn) {
    const Numbers answer = whole_numbers(rows * width, false, turn);
    return exact_system(triangle, holding(1, rows, width, answer), 1U << turn,
                        [](Number number) { return number; });
  };
  for (Options options : each_choice()) {
    SCOPED_TRACE(options.algorithm);
    options.with_transpose = true;
    const auto p = prepare(exec_, lower(a), options);
    const Graph replay = capture([&] {
      spsv(exec_, alpha, p, b, x);
      spsm(exec_, alpha, transposed(p), in_place, in_place);
    });
    exec_.fence();
    for (const unsigned turn : {1U, 2U, 3U}) {
      const System one = system_for(t, 1, turn);
      const System several = system_for(transpose, columns, turn);
      overwrite(b, narrowed<double>(one.b.items));
      overwrite(Vector<double>(in_place.data(), in_place.size()),
                narrowed<double>(several.b.items));
      Kokkos::deep_copy(alpha, one.alpha.real());
      ASSERT_EQ(cudaGraphLaunch(replay.get(), stream_), cudaSuccess);
      exec_.fence();
      EXPECT_TRUE(widened(to_host(x)) == one.x) << "turn " << turn;
      EXPECT_TRUE(widened(to_host(in_place)) == several.x) << "turn " << turn;
    }
  }
}

TEST_F(OnAStream, TwoHostThreadsMakeEveryCallOnAStreamEach) {
  const Kokkos::Cuda spaces[] = {exec_, Kokkos::Cuda(new_stream())};
  const HostMatrix patterns[] = {stencil(20), chain_with_a_full_row(6000)};
  const auto make_calls = [&](int which) {
    std::vector<Doubles> results;
    for (const Backend backend :
         {Backend::native, SPALIER_HAS_CUSPARSE ? Backend::vendor : Backend::native}) {
      for (const NamedCall& call : every_call(spaces[which], patterns[which], backend))
        results.push_back(call.run()());
    }
    return results;
  };
  const std::vector<Doubles> alone[] = {make_calls(0), make_calls(1)};
  const auto repeat = [&](int which) {
    for (int turn = 0; turn < 5; ++turn) EXPECT_TRUE(make_calls(which) == alone[which]) << which;
  };
  std::future<void> other = std::async(std::launch::async, repeat, 1);
  repeat(0);
  other.get();
}

}  // namespace
}  // namespace spalier::test
