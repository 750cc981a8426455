// One graph-attention layer, forward and backward, on the pattern of a Matrix Market file: node i
// attends to each node j for which the file has an entry (i, j).
//
//   P = softmax of each row of Q K' / sqrt(features), on the edges alone;   output = P V
//
// The queries Q, keys K and values V have a row per node, and are random here. The gradients are
// checked against finite differences.
#include "program.hpp"

#include <spalier/spalier.hpp>

#include <cmath>
#include <cstdio>
#include <random>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
using Dense = Kokkos::View<double**, Kokkos::LayoutRight>;
using Edges = sp::CsrMatrix<double>;  // a number on each edge

constexpr int features = 16;
const double scale = 1 / std::sqrt(features);

/// The layer's inputs, or the gradients with respect to them.
struct Inputs {
  Dense queries, keys, values;
};

/// In place. A row without edges stays empty, so its node's output is zero.
void softmax(const Exec& exec, const Edges& scores) {
  const auto& offsets = scores.offsets();
  const auto& s = scores.values();
  Kokkos::parallel_for(
      "softmax", Range(exec, 0, scores.rows()), KOKKOS_LAMBDA(std::int64_t row) {
        const int first = offsets(row);
        const int last = offsets(row + 1);
        double largest = -HUGE_VAL;
        for (int k = first; k < last; ++k) largest = fmax(largest, s(k));
        double sum = 0;
        for (int k = first; k < last; ++k) sum += s(k) = exp(s(k) - largest);
        for (int k = first; k < last; ++k) s(k) /= sum;
      });
}

/// Turns the gradient with respect to a softmax's result P into that with respect to its scores.
void softmax_backward(const Exec& exec, const Edges& P, const Edges& gradient) {
  const auto& offsets = P.offsets();
  const auto& p = P.values();
  const auto& g = gradient.values();
  Kokkos::parallel_for(
      "softmax backward", Range(exec, 0, P.rows()), KOKKOS_LAMBDA(std::int64_t row) {
        double mean = 0;
        for (int k = offsets(row); k < offsets(row + 1); ++k) mean += p(k) * g(k);
        for (int k = offsets(row); k < offsets(row + 1); ++k) g(k) = p(k) * (g(k) - mean);
      });
}

/// Returns the output, and leaves the attention weights in P.
Dense forward(const Exec& exec, const Edges& P, const Inputs& in) {
  Dense output("output", P.rows(), features);
  sp::sddmm(exec, scale, in.queries, sp::transposed(in.keys), 0.0, P);
  softmax(exec, P);
  sp::spmm(exec, 1.0, P, in.values, 0.0, output);
  return output;
}

/// From the weights that `forward` left, and the gradient with respect to its output.
Inputs backward(const Exec& exec, const Edges& P, const Inputs& in, const Dense& upstream) {
  Inputs gradient{Dense("dQ", P.rows(), features), Dense("dK", P.cols(), features),
                  Dense("dV", P.cols(), features)};
  const Edges G = P.with_values(Kokkos::View<double*>("dP", P.nnz()));
  sp::spmm(exec, 1.0, sp::transposed(P), upstream, 0.0, gradient.values);
  sp::sddmm(exec, 1.0, upstream, sp::transposed(in.values), 0.0, G);
  softmax_backward(exec, P, G);
  sp::spmm(exec, scale, G, in.keys, 0.0, gradient.queries);
  sp::spmm(exec, scale, sp::transposed(G), in.queries, 0.0, gradient.keys);
  return gradient;
}

Dense random_rows(std::int64_t rows, std::mt19937& generator) {
  Dense x("random", rows, features);
  const auto on_host = Kokkos::create_mirror_view(x);
  std::normal_distribution<double> normal;
  for (std::size_t i = 0; i < x.size(); ++i) on_host.data()[i] = normal(generator);
  Kokkos::deep_copy(x, on_host);
  return x;
}

double dot(const Exec& exec, const Dense& x, const Dense& y) {
  double result = 0;
  Kokkos::parallel_reduce(
      "dot", Range(exec, 0, static_cast<std::int64_t>(x.size())),
      KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += x.data()[i] * y.data()[i]; }, result);
  return result;
}

/// x + step * direction.
Dense moved(const Exec& exec, const Dense& x, double step, const Dense& direction) {
  Dense y("moved", x.extent(0), features);
  Kokkos::parallel_for(
      "move", Range(exec, 0, static_cast<std::int64_t>(x.size())),
      KOKKOS_LAMBDA(std::int64_t i) { y.data()[i] = x.data()[i] + step * direction.data()[i]; });
  return y;
}

/// Compares each gradient of the loss dot(upstream, output) with a central difference along a
/// random direction.
bool gradients_agree(const Exec& exec, const Edges& P) {
  std::mt19937 generator(1);
  const Inputs in{random_rows(P.rows(), generator), random_rows(P.cols(), generator),
                  random_rows(P.cols(), generator)};
  const Dense upstream = random_rows(P.rows(), generator);
  std::printf("Loss %.6g\n", dot(exec, upstream, forward(exec, P, in)));
  const Inputs gradient = backward(exec, P, in, upstream);

  bool agree = true;
  for (const auto& part : {std::pair("queries", &Inputs::queries), std::pair("keys", &Inputs::keys),
                           std::pair("values", &Inputs::values)}) {
    const Dense& x = in.*part.second;
    const Dense& g = gradient.*part.second;
    const Dense direction = random_rows(static_cast<std::int64_t>(x.extent(0)), generator);
    const auto loss_at = [&](double step) {
      Inputs nearby = in;
      nearby.*part.second = moved(exec, x, step, direction);
      return dot(exec, upstream, forward(exec, P, nearby));
    };
    constexpr double step = 1e-5;
    const double difference = (loss_at(step) - loss_at(-step)) / (2 * step);
    const double slope = dot(exec, g, direction);
    std::printf("%-8s backward %15.8g, finite difference %15.8g\n", part.first, slope, difference);
    // The slope along a random direction is about as large as the gradient's norm.
    agree = agree && std::abs(slope - difference) <= 1e-6 * (1 + std::sqrt(dot(exec, g, g)));
  }
  return agree;
}

void run_on(const char* path) {
  const Exec exec;
  // Complex values can hold those of any file, and only the pattern is kept.
  const auto graph = sp::read_matrix_market<Kokkos::complex<double>>(path);
  const Kokkos::View<double*, Kokkos::HostSpace> weights("weights", graph.nnz());
  const Edges P = sp::copy_to(exec, exec, graph.with_values(weights));
  std::printf("%lld x %lld nodes, %lld edges, %d features\n", static_cast<long long>(P.rows()),
              static_cast<long long>(P.cols()), static_cast<long long>(P.nnz()), features);
  if (!gradients_agree(exec, P))
    throw std::runtime_error("the gradients disagree with the finite differences");
  std::puts("The gradients agree");
}

}  // namespace

int main(int argc, char** argv) {
  return run_on_file(
      argc, argv, "graph_attention",
      "Runs an attention layer on the pattern of a Matrix Market file, and checks its gradients.",
      run_on);
}
