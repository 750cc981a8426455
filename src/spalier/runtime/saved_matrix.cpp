#include <spalier/runtime/saved_matrix.hpp>

#include <charconv>
#include <filesystem>

namespace spalier::detail {
namespace {

std::string hexadecimal(std::uint64_t number) {
  char text[16];
  return {text, std::to_chars(text, std::end(text), number, 16).ptr};
}

/// Tells apart the matrices that the same index arrays can stand for.
std::uint64_t mixed_with_op(std::uint64_t hash, const UntypedMatrix& a) {
  const std::string op =
      join(a.describe_format(), a.adaptors.op.transpose ? "'" : "", a.adaptors.name(""));
  for (const char letter : op) hash = Findings::mix(static_cast<std::int64_t>(hash), letter);
  return hash;
}

}  // namespace

std::string save_once(const UntypedMatrix& a, const ReadBytes& read,
                      const HashPattern& hash_pattern) {
  namespace fs = std::filesystem;
  const std::int64_t rows = a.adaptors.rows_of(a);
  const std::int64_t cols = a.adaptors.cols_of(a);
  if (a.nnz == 0 || rows == 0) return {};
  const std::string stem = join(rows, "x", cols, "-");
  const std::string& folder = settings().log_dir;
  if (folder.empty()) return join(stem, a.nnz, ".mtx");

  std::optional<HostEntries> arrays;
  std::uint64_t hash = hash_pattern ? hash_pattern() : 0;
  if (!hash_pattern) {
    arrays.emplace(a, read).each_entry(
        [&](std::int64_t row, std::int64_t column, const unsigned char*) {
          hash += Findings::mix(row, column + 1);
        });
  }
  const fs::path path =
      fs::absolute(folder) / join(stem, hexadecimal(mixed_with_op(hash, a)), ".mtx");
  std::error_code error;
  if (fs::exists(path, error)) return path;
  fs::create_directories(folder, error);
  if (error)
    fail(ErrorCode::bad_file, "SPALIER_LOG_DIR=", folder, ": cannot create: ", error.message());
  if (!arrays) arrays.emplace(a, read);
  const bool is_upper = a.adaptors.triangle && a.adaptors.triangle->upper && !a.adaptors.mirrors();
  write_text(path, [&](const TextSink& sink) { arrays->write_coordinates(sink, is_upper); });
  return path;
}

}  // namespace spalier::detail
