// The text behind a stream, which may be compressed or an archive.
#pragma once

#include <spalier/io/byte_source.hpp>

#include <iosfwd>

namespace spalier::detail {

/// Unpacking may give this many bytes, and so many more for each byte of the file read so far. Even
/// the entries of a regular matrix seldom pack better than 150 to 1, and zeros pack to next to
/// nothing, so a small file could otherwise take hours.
inline constexpr std::int64_t spare_unpacked_bytes = std::int64_t{256} << 20U;
inline constexpr std::int64_t unpacked_bytes_per_byte = 256;

/// Calls `use` on the matrix's text. The packing is told from the content, and a packed file is
/// checked to its end. In an archive the matrix is NAME/NAME.mtx, as in the SuiteSparse collection,
/// or else the only .mtx file, or else the only file.
///
/// An archive is read once, so `use` is called for each member that is the best so far. The last
/// call counts, with its result or its Error. Throws `bad_file`.
void with_text_of(std::istream& stream, const std::string& name,
                  const std::function<void(ByteSource&)>& use);

/// The command that unpacks a file of this name, or null if the name is not a packed file's.
const char* unpacker_of(const std::string& name);

}  // namespace spalier::detail
