// The halo exchange of a vector that has room for its ghosts. Tpetra's Import would also copy all
// of the rank's own entries into a second vector.
#pragma once

#include <spalier/interop/tpetra/neighbours.hpp>

namespace spalier::detail {

template <class Value, class Local>
struct PackHalo {
  const Local* rows;
  const Value* vector;
  Value* packed;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { packed[k] = vector[rows[k]]; }
};

template <class Value, class Local>
struct UnpackHalo {
  const Local* rows;
  const Value* packed;
  Value* vector;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { vector[rows[k]] = packed[k]; }
};

/// A GPU's messages pass through the host, so any MPI will do.
template <class Crs>
class Halo {
  using Exec = typename TpetraTypes<Crs>::Exec;
  using Value = typename TpetraTypes<Crs>::Value;
  using Local = typename TpetraTypes<Crs>::Local;

 public:
  /// The halo of a rank that is alone.
  Halo() = default;

  /// `a` has plain maps. It sends no message.
  explicit Halo(const Crs& a)
      : comm_(a.getComm()),
        neighbours_(a.getCrsGraph()->getImporter()),
        out_(neighbours_.shared),
        in_(neighbours_.ghosts) {}

  /// `vector` has an entry for each column. Waits if the rank has neighbours.
  void fill_ghosts(Value* vector) {
    if (out_.size() + in_.size() == 0) return;
    const Exec exec{};
    for_each("spalier::halo::pack", exec, out_.size(),
             PackHalo<Value, Local>{out_.rows.data(), vector, out_.on_device.data()});
    Kokkos::deep_copy(exec, out_.on_host, out_.on_device);
    fence(exec, "spalier::halo");
    trade(*comm_, neighbours_.shared, out_.on_host.data(), neighbours_.ghosts, in_.on_host.data());
    Kokkos::deep_copy(exec, in_.on_device, in_.on_host);
    for_each("spalier::halo::unpack", exec, in_.size(),
             UnpackHalo<Value, Local>{in_.rows.data(), in_.on_device.data(), vector});
  }

 private:
  struct Buffer {
    Array<Local> rows;
    typename TpetraTypes<Crs>::Column on_device;
    decltype(Kokkos::create_mirror_view(on_device)) on_host;

    Buffer() = default;
    explicit Buffer(const Route<Local>& route)
        : rows(allocate<Local>("spalier::halo::rows", Exec(), route.rows.size())),
          on_device(allocate_view<Value>("spalier::halo::values", Exec(), rows.size())),
          on_host(Kokkos::create_mirror_view(on_device)) {
      write_from_host(Exec(), route.rows.data(), rows.data(), rows.size());
    }

    std::int64_t size() const { return rows.size(); }
  };

  Teuchos::RCP<const Teuchos::Comm<int>> comm_;
  Neighbours<Local> neighbours_;
  Buffer out_;
  Buffer in_;
};

}  // namespace spalier::detail
