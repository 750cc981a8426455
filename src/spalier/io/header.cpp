#include <spalier/config.hpp>
#include <spalier/core/shell_word.hpp>
#include <spalier/io/fields.hpp>
#include <spalier/io/header.hpp>
#include <spalier/io/letter_case.hpp>
#include <spalier/io/unpack.hpp>

#include <algorithm>
#include <initializer_list>

namespace spalier::detail {
namespace {

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

template <class T>
T one_of(const LineReader& reader, Fields& fields, const char* what, Choices<T> choices) {
  const std::string_view word = fields.word(what);
  std::string known;
  for (const auto& [name, value] : choices) {
    if (equal_ignoring_case(word, name)) return value;
    known += join(known.empty() ? "" : ", ", name);
  }
  reader.reject(what, " ", Fields::quoted(word), " is unknown (expected one of: ", known, ")");
}

[[noreturn]] void reject_first_line(const LineReader& reader, std::string_view line) {
  if (line.substr(0, 2) == "\xFF\xFE" || line.substr(0, 2) == "\xFE\xFF")
    reader.reject("the file is UTF-16; save it as ASCII or UTF-8");
  const bool is_binary = std::any_of(line.begin(), line.end(), [](unsigned char letter) {
    return letter < ' ' && letter != '\t' && letter != '\033';
  });
#if SPALIER_HAS_LIBARCHIVE
  if (is_binary) {
    reader.reject(
        "the file is damaged, or is neither plain text nor packed by gzip, xz, bzip2, zstd, tar or "
        "zip");
  }
#else
  if (const char* command = unpacker_of(reader.name()); command != nullptr || is_binary) {
    fail(ErrorCode::not_supported, reader.name(),
         ": the file is not plain text, and Spalier was built without libarchive. Unpack it",
         command != nullptr ? join(" with `", command, " ", shell_word(reader.name()), "`") : "",
         " and read the .mtx file");
  }
#endif
  reader.reject(
      "expected a banner such as \"%%MatrixMarket matrix coordinate real general\", but found ",
      Fields::quoted(line));
}

/// The banner's words after "%%MatrixMarket".
Fields open_banner(LineReader& reader) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string_view line;
  do {
    if (!reader.next(line)) reader.reject("the file is empty");
    if (line.substr(0, byte_order_mark.size()) == byte_order_mark)
      line.remove_prefix(byte_order_mark.size());
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  } while (line.empty());

  const std::size_t percents = std::min(line.find_first_not_of('%'), line.size());
  Fields fields(reader, line.substr(percents));
  if (percents == 0 || fields.at_end() || !equal_ignoring_case(fields.word(""), "matrixmarket"))
    reject_first_line(reader, line);
  return fields;
}

Header read_banner(LineReader& reader) {
  Fields fields = open_banner(reader);
  Header header;
  header.banner_line = reader.number();
  header.is_vector =
      one_of<bool>(reader, fields, "the object", {{"matrix", false}, {"vector", true}});
  header.is_array =
      one_of<bool>(reader, fields, "the format", {{"coordinate", false}, {"array", true}});
  header.field = one_of<Field>(reader, fields, "the field",
                               {{"real", Field::real},
                                {"double", Field::real},
                                {"float", Field::real},
                                {"integer", Field::real},
                                {"unsigned-integer", Field::real},
                                {"complex", Field::complex},
                                {"pattern", Field::pattern}});
  const Choices<Symmetry> symmetries{{"general", Symmetry::general},
                                     {"symmetric", Symmetry::symmetric},
                                     {"skew-symmetric", Symmetry::skew},
                                     {"hermitian", Symmetry::hermitian}};
  header.symmetry = one_of(reader, fields, "the symmetry", symmetries);
  // Further words are a remark, but "general symmetric" could mean either.
  while (!fields.at_end()) {
    const std::string_view word = fields.word("");
    for (const auto& [name, symmetry] : symmetries) {
      const bool is_named = equal_ignoring_case(word, name) ||
                            (symmetry == Symmetry::skew && equal_ignoring_case(word, "skew"));
      if (symmetry != header.symmetry && is_named)
        reader.reject("the banner has a second symmetry, ", name, "; keep the one that is meant");
    }
  }
  if (header.is_vector && header.symmetry != Symmetry::general)
    reader.reject("a vector cannot have a symmetry");
  if (header.field == Field::pattern && header.is_array)
    reader.reject("an array cannot be a pattern");
  return header;
}

/// AMGX describes its files in a comment such as "%%AMGX rhs solution". Most of its words leave
/// the entries' meaning alone.
void read_comment(const LineReader& reader, std::string_view line, Header& header) {
  if (line.substr(0, 2) != "%%") return;
  Fields fields(reader, line.substr(2));
  const std::string_view program = fields.at_end() ? "" : fields.word("");
  if (!equal_ignoring_case(program, "amgx") && !equal_ignoring_case(program, "nvamg")) return;
  while (!fields.at_end()) {
    const std::string_view word = fields.word("");
    if (equal_ignoring_case(word, "diagonal")) {
      reader.reject(
          "AMGX's \"diagonal\" keeps the diagonal apart from the entries; list it among them");
    }
    if (equal_ignoring_case(word, "base0")) header.base = 0;
    header.has_vectors |= equal_ignoring_case(word, "rhs") || equal_ignoring_case(word, "solution");
  }
}

std::int64_t array_lines(const LineReader& reader, const Header& header) {
  std::int64_t all = 0;
  if (__builtin_mul_overflow(header.rows, header.cols, &all)) {
    reader.reject("no file can hold an array of ", header.rows, " x ", header.cols, " values");
  }
  if (header.symmetry == Symmetry::general) return all;
  return (all - header.rows) / 2 + (header.symmetry == Symmetry::skew ? 0 : header.rows);
}

}  // namespace

Header read_header(LineReader& reader) {
  Header header = read_banner(reader);
  std::string_view line;
  do {
    if (!reader.next(line)) reader.reject("the file ends before the line with the matrix's size");
    read_comment(reader, line, header);
  } while (Fields(reader, line).at_end());
  Fields fields(reader, line);
  const auto count = [&](const char* what) {
    const std::int64_t value = fields.integer(what);
    if (value < 0) reader.reject(what, " ", value, " is negative");
    return value;
  };
  header.rows = count("the number of rows");
  header.cols = header.is_vector ? 1 : count("the number of columns");
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    reader.reject("a matrix with a symmetry must be square, but this one is ", header.rows, " x ",
                  header.cols);
  }
  header.lines = header.is_array ? array_lines(reader, header) : count("the number of entries");
  fields.expect_end("the size");
  // Entries meet the limit on memory, but an array's zeros take none.
  if (header.is_array) reader.expect_lines(header.lines);
  return header;
}

}  // namespace spalier::detail
