// The product of conjugate gradients, q = A p, with the curvature p' q in the same pass.
#pragma once

#include <spalier/interop/belos/cg_passes.hpp>
#include <spalier/interop/tpetra/accelerated_copy.hpp>
#include <spalier/interop/tpetra/accelerated_matrix.hpp>
#include <spalier/interop/tpetra/halo.hpp>

#include <typeinfo>

namespace spalier::detail::belos {

/// Spalier multiplies if the operator is known to be its CSR arrays; any other one does so itself.
/// It may keep a prepared copy from one solve to the next, whose values it then renews.
template <class Crs, class Types = TpetraTypes<Crs>>
class CgOperator {
  using Exec = typename Types::Exec;
  using Value = typename Types::Value;
  using Vectors = typename Types::Vectors;
  using Operator = typename Types::template Of<Tpetra::Operator>;
  using Copy = typename Types::template Of<AcceleratedCopy>;

 public:
  /// Begins a solve, during which `a` stays as it is. It is collective.
  void begin(const Operator& a) {
    any_ = &a;
    const bool is_known = typeid(a) == typeid(Crs) || typeid(a) == typeid(Copy) ||
                          typeid(a) == typeid(typename Types::template Of<AcceleratedMatrix>);
    crs_ = is_known ? dynamic_cast<const Crs*>(&a) : nullptr;
    if (crs_ != nullptr) check_fill_complete_everywhere("solve", *crs_);
    if (crs_ != nullptr && !has_plain_maps(*crs_)) crs_ = nullptr;
    collectively(*a.getDomainMap()->getComm(), [&] {
      halo_ = crs_ != nullptr ? Halo<Crs>(*crs_) : Halo<Crs>();
      if (curvature_.data() == nullptr) curvature_ = Number("spalier::cg::curvature");
      if (crs_ == nullptr || !update_if_same_pattern(Exec(), own_, local_rows(*crs_))) own_ = {};
      const auto* const copy = dynamic_cast<const Copy*>(crs_);
      prepared_ = copy != nullptr ? &copy->prepared() : own_.empty() ? nullptr : &own_;
    });
    may_prepare_ = crs_ != nullptr && prepared_ == nullptr;
  }

  /// The map of a vector that has room for the ghosts of p.
  Teuchos::RCP<const typename Types::Map> wide_map() const {
    return crs_ != nullptr ? crs_->getColMap() : any_->getDomainMap();
  }

  /// Prepares a copy if that is possible and has not been done. It sends no message.
  void prepare() try {
    if (!std::exchange(may_prepare_, false)) return;
    own_ = spalier::prepare(Exec(), local_rows(*crs_));
    prepared_ = &own_;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
  }

  /// `p` is the first rows of `wide`. Returns this rank's part of p' q.
  double multiply(Vectors& wide, const Vectors& p, Vectors& q) {
    const Exec exec{};
    if (crs_ == nullptr) {
      any_->apply(p, q);
      return local_dot(p, q);
    }
    const auto input = first_column(wide, Tpetra::Access::ReadWrite);
    const auto output = first_column(q, Tpetra::Access::OverwriteAll);
    const auto own = leading_rows(input, extent_of(output));
    halo_.fill_ghosts(input.data());
    if (prepared_ != nullptr) {
      spalier::spmv_dot(exec, 1, *prepared_, input, 0, own, output, curvature_);
    } else {
      spalier::spmv_dot(exec, 1, local_rows(*crs_), input, 0, own, output, curvature_);
    }
    return read_on_host(exec, curvature_.data());
  }

  static double local_dot(const Vectors& a, const Vectors& b) {
    const auto first = first_column(a, Tpetra::Access::ReadOnly);
    const auto second = first_column(b, Tpetra::Access::ReadOnly);
    return add_up("spalier::cg::dot", Exec(), extent_of(first),
                  AddProducts<Value>{first.data(), second.data()});
  }

 private:
  using Prepared = PreparedMatrix<Value, typename Types::Local, Exec>;
  using Number = Kokkos::View<Value, typename Exec::memory_space>;

  const Operator* any_ = nullptr;
  const Crs* crs_ = nullptr;
  const Prepared* prepared_ = nullptr;
  Prepared own_;
  bool may_prepare_ = false;
  Halo<Crs> halo_;
  Number curvature_;
};

}  // namespace spalier::detail::belos
