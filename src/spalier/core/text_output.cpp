#include <spalier/core/error.hpp>
#include <spalier/core/text_output.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <ostream>
#include <utility>

namespace spalier::detail {
namespace {

namespace fs = std::filesystem;

class OutputFile {
 public:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!draft_.empty()) ::unlink(draft_.c_str());
  }

  void open() {
    struct stat old {};
    const bool exists = ::stat(path_.c_str(), &old) == 0;
    check(exists || errno == ENOENT);
    if (exists && !S_ISREG(old.st_mode)) {
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
      return check(descriptor_ >= 0);
    }
    // Renaming would get past a file's own write protection.
    if (exists) check(::access(path_.c_str(), W_OK) == 0);
    target_ = path_;
    for (std::error_code error; fs::is_symlink(target_, error);) {
      target_ = target_.parent_path() / fs::read_symlink(target_, error);
    }
    open_draft();
    if (exists) check(::fchmod(descriptor_, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)) == 0);
  }

  void write(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t written = ::write(descriptor_, text.data(), text.size());
      check(written >= 0 || errno == EINTR);
      if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void commit() {
    if (!draft_.empty()) check(::fsync(descriptor_) == 0);
    check(::close(std::exchange(descriptor_, -1)) == 0);
    if (!draft_.empty()) check(::rename(draft_.c_str(), target_.c_str()) == 0);
    draft_.clear();
  }

 private:
  void open_draft() {
    static std::atomic<unsigned> drafts{0};
    constexpr mode_t as_the_umask_allows = 0666;
    fs::path draft;
    do {
      draft = target_.parent_path() / join(".spalier-", ::getpid(), "-", drafts++, ".tmp");
      descriptor_ =
          ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, as_the_umask_allows);
    } while (descriptor_ < 0 && errno == EEXIST);
    check(descriptor_ >= 0);
    draft_ = draft;
  }

  void check(bool succeeded) const {
    if (!succeeded)
      fail(ErrorCode::bad_file, path_, ": cannot write: ", std::generic_category().message(errno));
  }

  std::string path_;
  fs::path target_;
  fs::path draft_;
  int descriptor_ = -1;
};

}  // namespace

void write_text(std::ostream& stream, const TextProducer& produce) {
  try {
    produce([&](std::string_view text) {
      stream.write(text.data(), static_cast<std::streamsize>(text.size()));
    });
    if (stream.flush()) return;
  } catch (const std::ios::failure&) {
    // The stream was set to throw; the error is the same.
  }
  fail(ErrorCode::bad_file, "<stream>: cannot write");
}

void write_text(const std::string& path, const TextProducer& produce) {
  for (const char* packed : {".gz", ".tgz", ".xz", ".bz2", ".tar"}) {
    if (fs::path(path).extension() != packed) continue;
    fail(ErrorCode::not_supported, path,
         ": Spalier writes plain text; name the file .mtx and pack it afterwards");
  }
  OutputFile file(path);
  file.open();
  produce([&](std::string_view text) { file.write(text); });
  file.commit();
}

}  // namespace spalier::detail
