// Kokkos Kernels' default colouring.
#include "driver/libraries/kokkos_kernels.hpp"
#include "driver/operands.hpp"
#include "order/operands.hpp"

#include <KokkosGraph_Distance1Color.hpp>

namespace spalier::bench {

OrderCall color_with_kokkos_kernels(const Kokkos::View<const int*>& offsets,
                                    const Kokkos::View<const int*>& indices) {
  const auto colors = std::make_shared<KernelsHandle::GraphColoringHandleType::color_view_t>();
  const auto run = [=] {
    *colors = {};
    const int rows = offsets.extent_int(0) - 1;
    KernelsHandle handle;
    handle.create_graph_coloring_handle(KokkosGraph::COLORING_DEFAULT);
    KokkosGraph::Experimental::graph_color(&handle, rows, rows, offsets, indices);
    *colors = handle.get_graph_coloring_handle()->get_vertex_colors();
  };
  return {run, [=] {
            const auto found = to_host(*colors);
            return std::vector<int>(found.begin(), found.end());
          }};
}

}  // namespace spalier::bench
