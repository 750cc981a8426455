// Where written text goes: to a stream, or to a file that is replaced whole or not at all.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace spalier::detail {

/// Takes the next piece of text. Throws `bad_file`.
using TextSink = std::function<void(std::string_view)>;
using TextProducer = std::function<void(const TextSink&)>;

void write_text(std::ostream& stream, const TextProducer& produce);

/// Writes beside the file, flushes to the disk, and renames. It follows a symbolic link and keeps
/// the old file's permissions. A device or a pipe, which cannot be replaced, is written directly.
void write_text(const std::string& path, const TextProducer& produce);

}  // namespace spalier::detail
