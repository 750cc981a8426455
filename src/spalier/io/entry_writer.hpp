// Writes a Matrix Market file entry by entry. Every file that Spalier writes comes from
// here.
#pragma once

#include <spalier/core/text_output.hpp>
#include <spalier/io/number_text.hpp>
#include <spalier/io/real_bits.hpp>

#include <optional>

namespace spalier::detail {

class EntryWriter {
 public:
  /// Starts a coordinate file with so many entries, or without that number an array. Each
  /// value has `parts` numbers: none for a pattern, one if it is real, and two if it is complex.
  EntryWriter(const TextSink& sink, std::int64_t rows, std::int64_t cols,
              std::optional<std::int64_t> entries, int parts, const char* symmetry = "general");

  /// Adds an entry of a coordinate file. The row and the column count from 0. part(k) gives the
  /// value's k-th number, a float or a double.
  template <class Part>
  void add(std::int64_t row, std::int64_t column, const Part& part) {
    char line[longest_line];
    char* end = print_integer(line, row + 1);
    *end++ = ' ';
    end = print_integer(end, column + 1);
    *end++ = ' ';
    finish_line(line, end, part);
  }

  /// Adds the next value of an array, column by column.
  template <class Part>
  void add(const Part& part) {
    char line[longest_line];
    finish_line(line, line, part);
  }

  /// Hands the text so far to the sink. It must follow the last entry.
  void flush();

 private:
  static constexpr std::size_t block_bytes = 1U << 16U;
  static constexpr int longest_line = 4 * (longest_number + 1);

  /// The line's last space becomes its end.
  template <class Part>
  void finish_line(char* line, char* end, const Part& part) {
    for (int k = 0; k < parts_; ++k) {
      end = print_real(end, part(k));
      *end++ = ' ';
    }
    text_.append(line, end);
    text_.back() = '\n';
    if (text_.size() >= block_bytes) flush();
  }

  DefaultArithmetic arithmetic_;
  const TextSink& sink_;
  int parts_;
  std::string text_;
};

}  // namespace spalier::detail
