// The text behind a stream, which may be compressed or an archive.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>

namespace spalier::detail {

struct TextSource {
  std::string name;  ///< for messages
  /// Fills the buffer as far as it can, and returns the bytes read: 0 at the end.
  std::function<std::size_t(char*, std::size_t)> read;
};

/// Calls `use` on the matrix's text. The kind of file is told from its first bytes, not its name.
/// In a tar archive the matrix is NAME/NAME.mtx, as in the SuiteSparse collection, or else the only
/// .mtx file. Throws `bad_file`, or `not_supported` if unpacking needs libarchive and it is absent.
void with_text_of(std::istream& stream, const std::string& name,
                  const std::function<void(const TextSource&)>& use);

}  // namespace spalier::detail
