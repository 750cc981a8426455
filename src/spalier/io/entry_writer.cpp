#include <spalier/core/error.hpp>
#include <spalier/io/entry_writer.hpp>

namespace spalier::detail {

EntryWriter::EntryWriter(const TextSink& sink, std::int64_t rows, std::int64_t cols,
                         std::optional<std::int64_t> entries, int parts, const char* symmetry)
    : sink_(sink), parts_(parts) {
  constexpr const char* fields[] = {"pattern", "real", "complex"};
  text_ = join("%%MatrixMarket matrix ", entries ? "coordinate " : "array ", fields[parts], " ",
               symmetry, "\n", rows, " ", cols, entries ? join(" ", *entries) : "", "\n");
}

void EntryWriter::flush() {
  sink_(text_);
  text_.clear();
}

}  // namespace spalier::detail
