// Bytes that are read once, in order: those of a stream, or those that unpacking it gives.
#pragma once

#include <spalier/core/error.hpp>

#include <exception>
#include <functional>
#include <vector>

namespace spalier::detail {

/// Puts at most so many bytes at an address, and returns their number: 0 only at the end.
using FetchBytes = std::function<std::size_t(char*, std::size_t)>;

/// A read that has thrown throws the same again, so catching the error cannot hide the damage.
class ByteSource {
 public:
  static constexpr std::size_t block_size = std::size_t{1} << 16U;

  /// `check_size` throws if the source may not have so many bytes.
  ByteSource(std::string name, FetchBytes fetch, std::function<void(std::int64_t)> check_size = {})
      : name_(std::move(name)), fetch_(std::move(fetch)), check_size_(std::move(check_size)) {}
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// The file's name, for messages.
  const std::string& name() const { return name_; }

  /// Throws at once if reading so many bytes would pass a limit.
  void expect(std::int64_t size) const {
    if (check_size_) check_size_(size);
  }

  /// The next bytes, which stay unread: at first a whole block, and none only at the end. They are
  /// valid until more are asked for.
  std::string_view peek() {
    if (unread_.empty()) {
      block_.resize(block_size);
      unread_ = {block_.data(), fill(block_.data(), block_.size())};
    }
    return unread_;
  }

  /// Moves past bytes that `peek` gave.
  void skip(std::size_t count) { unread_.remove_prefix(count); }

  /// Peeks and skips.
  std::string_view take() {
    const std::string_view bytes = peek();
    skip(bytes.size());
    return bytes;
  }

  /// Returns the number of bytes read: 0 only at the end.
  std::size_t read(char* target, std::size_t size) {
    if (unread_.empty()) return fill(target, size);
    const std::size_t count = unread_.copy(target, size);
    skip(count);
    return count;
  }

  /// Reads to the end, where the checksums are.
  void drain() {
    while (!take().empty()) continue;
  }

  /// Reads to the end, which only zeros may precede: tar pads its output with them.
  void expect_padding() {
    for (std::string_view bytes = take(); !bytes.empty(); bytes = take()) {
      if (bytes.find_first_not_of('\0') != std::string_view::npos) reject(stray_bytes);
    }
  }

  /// Throws `bad_file`, or else the error of an earlier read, which is the cause.
  [[noreturn]] void reject(std::string_view cause) const {
    if (failure_) std::rethrow_exception(failure_);
    fail(ErrorCode::bad_file, name_, ": cannot unpack, so it may be damaged or cut short: ", cause);
  }

  static constexpr const char* stray_bytes = "other bytes follow the end of the packed data";
  static constexpr const char* early_end = "unexpected end";

 private:
  std::size_t fill(char* target, std::size_t size) {
    if (failure_) std::rethrow_exception(failure_);
    std::size_t filled = 0;
    try {
      while (filled < size && !ended_) {
        const std::size_t count = fetch_(target + filled, size - filled);
        filled += count;
        ended_ = count == 0;
      }
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
    return filled;
  }

  std::string name_;
  FetchBytes fetch_;
  std::function<void(std::int64_t)> check_size_;
  std::vector<char> block_;
  std::string_view unread_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace spalier::detail
