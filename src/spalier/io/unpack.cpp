#include <spalier/config.hpp>
#include <spalier/core/error.hpp>
#include <spalier/io/unpack.hpp>

#if SPALIER_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

#include <algorithm>
#include <filesystem>
#include <istream>
#include <memory>
#include <vector>

namespace spalier::detail {
namespace {

using namespace std::string_view_literals;

/// A stream's bytes, whose first few can be looked at without seeking.
class Bytes {
 public:
  Bytes(std::istream& stream, const std::string& name)
      : buffer_(stream.rdbuf()), name_(name), head_(512, '\0') {
    if (!stream) fail(ErrorCode::bad_file, name, ": the stream is not readable");
    start_ = buffer_->pubseekoff(0, std::ios::cur, std::ios::in);
    head_.resize(fetch(head_.data(), head_.size()));
  }

  bool has(std::string_view magic, std::size_t at = 0) const {
    return head_.size() >= at && std::string_view(head_).substr(at, magic.size()) == magic;
  }

  std::size_t read(char* target, std::size_t size) {
    const std::size_t early = head_.copy(target, size, head_used_);
    head_used_ += early;
    return early + fetch(target + early, size - early);
  }

  /// False if the stream cannot seek.
  bool rewind() {
    head_used_ = head_.size();
    return start_ != std::streampos(-1) && buffer_->pubseekpos(start_, std::ios::in) == start_;
  }

  const std::string& name() const { return name_; }

 private:
  // Through the buffer, so that a stream that throws at its end can be read too.
  std::size_t fetch(char* target, std::size_t size) {
    try {
      return static_cast<std::size_t>(buffer_->sgetn(target, static_cast<std::streamsize>(size)));
    } catch (const std::ios::failure& error) {
      fail(ErrorCode::bad_file, name_, ": cannot read: ", error.code().message());
    }
  }

  std::streambuf* buffer_;
  std::string name_;
  std::streampos start_;
  std::string head_;
  std::size_t head_used_ = 0;
};

/// The command that unpacks the file, or null if it is not packed.
const char* unpacker_of(const Bytes& bytes) {
  if (bytes.has("\x1F\x8B"sv)) return "gunzip";
  if (bytes.has("\xFD\x37zXZ"sv)) return "unxz";
  if (bytes.has("BZh"sv)) return "bunzip2";
  if (bytes.has("ustar"sv, 257)) return "tar -xf";
  return nullptr;
}

#if SPALIER_HAS_LIBARCHIVE
class Archive {
 public:
  explicit Archive(Bytes& bytes)
      : bytes_(bytes), block_(1U << 16U), archive_(archive_read_new(), archive_read_free) {
    if (!archive_) throw std::bad_alloc();
    archive_read_support_filter_gzip(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_raw(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, &Archive::supply, nullptr));
  }

  /// Moves to the next member; false at the end.
  bool next() {
    archive_entry* entry = nullptr;
    if (check(archive_read_next_header(archive_.get(), &entry)) == ARCHIVE_EOF) return false;
    const char* path = archive_entry_pathname(entry);
    member_ = path != nullptr ? path : "";
    return true;
  }

  bool is_one_compressed_file() const {
    return archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW;
  }

  /// macOS adds a hidden "._NAME" beside each file.
  bool member_is_matrix() const {
    return member_.extension() == ".mtx" && member_.filename().string()[0] != '.';
  }

  const std::filesystem::path& member() const { return member_; }

  TextSource text() {
    return {
        is_one_compressed_file() ? bytes_.name() : join(bytes_.name(), "(", member_.string(), ")"),
        [this](char* target, std::size_t size) {
          const la_ssize_t count = archive_read_data(archive_.get(), target, size);
          check(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
          return static_cast<std::size_t>(count);
        }};
  }

 private:
  static la_ssize_t supply(archive* handle, void* client, const void** block) {
    auto& self = *static_cast<Archive*>(client);
    *block = self.block_.data();
    try {
      return static_cast<la_ssize_t>(self.bytes_.read(self.block_.data(), self.block_.size()));
    } catch (const std::exception& error) {  // it must not pass through C code
      archive_set_error(handle, EIO, "%s", error.what());
      return ARCHIVE_FATAL;
    }
  }

  int check(int status) const {
    if (status >= ARCHIVE_WARN) return status;
    const char* cause = archive_error_string(archive_.get());
    fail(ErrorCode::bad_file, bytes_.name(), ": cannot unpack, so it may be damaged or cut short: ",
         cause != nullptr ? cause : "unexpected end");
  }

  Bytes& bytes_;
  std::vector<char> block_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::filesystem::path member_;
};

void unpack(Bytes& bytes, const std::function<void(const TextSource&)>& use) {
  int matrices = 0;
  std::string names;
  for (Archive archive(bytes); archive.next();) {
    if (archive.is_one_compressed_file()) return use(archive.text());
    if (!archive.member_is_matrix()) continue;
    if (archive.member().stem() == archive.member().parent_path().filename())
      return use(archive.text());
    if (++matrices <= 5) names += join(" ", archive.member().string());
  }
  if (matrices == 0) fail(ErrorCode::bad_file, bytes.name(), ": the archive holds no .mtx file");
  if (matrices == 1 && bytes.rewind()) {
    for (Archive archive(bytes); archive.next();) {
      if (archive.member_is_matrix()) return use(archive.text());
    }
  }
  fail(ErrorCode::bad_file, bytes.name(),
       ": no file in the archive is named like its folder; unpack it and pick one of:", names,
       matrices > 5 ? " ..." : "");
}
#else
[[noreturn]] void unpack(const Bytes& bytes,
                         const std::function<void(const TextSource&)>& /*use*/) {
  const std::string& name = bytes.name();
  const bool is_tar =
      name.find(".tar") != std::string::npos || name.find(".tgz") != std::string::npos;
  fail(ErrorCode::not_supported, name,
       ": the file is packed, and Spalier was built without libarchive. Unpack it with `",
       is_tar ? "tar -xf" : unpacker_of(bytes), " ", name, "` and read the .mtx file");
}
#endif

}  // namespace

void with_text_of(std::istream& stream, const std::string& name,
                  const std::function<void(const TextSource&)>& use) {
  Bytes bytes(stream, name);
  if (bytes.has("\xFF\xFE"sv) || bytes.has("\xFE\xFF"sv)) {
    fail(ErrorCode::bad_file, name, ":1: the file is UTF-16; save it as ASCII or UTF-8");
  }
  if (bytes.has("PK\x03\x04"sv))
    fail(ErrorCode::bad_file, name, ":1: the file is a zip archive; unzip it first");
  if (unpacker_of(bytes) != nullptr) return unpack(bytes, use);
  use({name, [&](char* target, std::size_t size) { return bytes.read(target, size); }});
}

}  // namespace spalier::detail
