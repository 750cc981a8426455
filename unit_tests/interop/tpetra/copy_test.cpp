// An accelerated copy is one matrix to all who read it, until update_values.
#include "comparisons.hpp"

namespace spalier::test {
namespace {

TEST(Copy, TakesNewValuesInPlaceAndOnlyWhenAsked) {
  const auto a = square_matrix();
  const auto copy = accelerate_copy(a);
  const double* const values = as_matrix(*copy).values().data();
  a->resumeFill();
  a->setAllToScalar(3);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "update_values: the matrix is not fill complete",
                     [&] { copy->update_values(); }));
  expect_same_matrix(*square_matrix(), *copy);
  a->fillComplete();
  expect_same_matrix(*square_matrix(), *copy);
  copy->update_values();
  expect_same_matrix(*filled_with(3), *copy);
  EXPECT_EQ(as_matrix(*copy).values().data(), values);
}

TEST(Copy, TakesANewPatternAndNewMapsOnlyWhenAsked) {
  const auto a = growing_matrix();
  const auto copy = accelerate_copy(a);
  grow(*a, 7, with_room_to_grow());
  expect_same_matrix(*square_matrix(), *copy);
  copy->update_values();
  expect_same_matrix(*grown_with(7), *copy);

  const Map domain = map_of(23, Spread::cyclic);
  Teuchos::RCP<const Tpetra::Import<>> importer = rcp(new Tpetra::Import<>(domain, a->getColMap()));
  a->replaceDomainMapAndImporter(domain, importer);
  expect_same_matrix(*grown_with(7), *copy);
  copy->update_values();
  EXPECT_EQ(copy->getDomainMap(), domain);
  expect_same_products(*a, *copy);

  *a = *square_matrix(banded_entry);
  copy->update_values();
  expect_same_matrix(*square_matrix(banded_entry), *copy);
}

TEST(Copy, TakesAPatternThatIsNewOnOneRankOnly) {
  const auto a = growing_matrix();
  const auto copy = accelerate_copy(a);
  a->resumeFill();
  const double value = 7;
  const int column = a->getColMap()->getLocalElement(4);
  if (own_rank() == 0) a->insertLocalValues(4, 1, &value, &column);
  a->fillComplete();
  copy->update_values();
  expect_same_matrix(*a, *copy);
}

TEST(Copy, AChangeToItStaysInItAndNoUpdateUndoesThat) {
  const auto a = square_matrix();
  const auto is_refused = [](const auto& copy) {
    return throws(ErrorCode::invalid_value, "would undo that", [&] { copy->update_values(); });
  };
  const auto refilled = accelerate_copy(a);
  refill_with(*refilled, 5);
  EXPECT_TRUE(is_refused(refilled));
  expect_same_matrix(*filled_with(5), *refilled);
  expect_same_contents(*square_matrix(), *a);

  const auto assigned = accelerate_copy(a);
  static_cast<Crs&>(*assigned) = *filled_with(2);
  EXPECT_TRUE(is_refused(assigned));
  expect_same_matrix(*filled_with(2), *assigned);
}

TEST(Copy, AnUpdateThatFailsOnOneRankChangesNone) {
  const auto a = square_matrix();
  const auto copy = accelerate_copy(a);
  refill_with(*a, 3);
  if (own_rank() == last_rank()) a->resumeFill();
  EXPECT_TRUE(throws(ErrorCode::invalid_value, detail::join("rank ", last_rank(), ": "),
                     [&] { copy->update_values(); }));
  expect_same_matrix(*square_matrix(), *copy);
}

TEST(Copy, RefusesLiveValues) {
  Options options;
  options.live_values = true;
  EXPECT_TRUE(throws(ErrorCode::not_supported, "call accelerate",
                     [&] { accelerate_copy(square_matrix(), options); }));
}

}  // namespace
}  // namespace spalier::test
