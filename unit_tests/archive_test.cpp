// Reading compressed files and archives, or saying how to unpack them.
#include "support/expect_error.hpp"
#include "support/files.hpp"

#include <spalier/io/matrix_market.hpp>

#if SPALIER_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace spalier::test {
namespace {

using Archives = InAFolder;

#if SPALIER_HAS_LIBARCHIVE
using Members = std::vector<std::pair<std::string, std::string>>;

/// A matrix that can be told by its number of rows.
std::string diagonal_of(int rows) {
  std::string text = detail::join("%%MatrixMarket matrix coordinate real general\n", rows, " ",
                                  rows, " ", rows, "\n");
  for (int row = 1; row <= rows; ++row) text += detail::join(row, " ", row, " ", row % 97, ".5\n");
  return text;
}

std::string packed(int (*set_format)(archive*), int (*add_filter)(archive*),
                   const Members& members) {
  std::string bytes(1U << 22U, '\0');
  std::size_t used = 0;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  set_format(writer.get());
  add_filter(writer.get());
  archive_write_open_memory(writer.get(), bytes.data(), bytes.size(), &used);
  for (const auto& [name, text] : members) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(text.size()));
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), text.data(), text.size());
  }
  archive_write_close(writer.get());
  return bytes.substr(0, used);
}

std::string tar_gz(const Members& members) {
  return packed(archive_write_set_format_ustar, archive_write_add_filter_gzip, members);
}

TEST_F(Archives, EachCompressionIsReadWhateverTheNameAndRefusedIfCutShort) {
  for (const auto filter : {archive_write_add_filter_gzip, archive_write_add_filter_xz,
                            archive_write_add_filter_bzip2}) {
    const std::string bytes =
        packed(archive_write_set_format_raw, filter, {{"a", diagonal_of(100000)}});
    const auto a = read_matrix_market<double>(file_with("any-name", bytes));
    ASSERT_EQ(a.nnz(), 100000);
    EXPECT_EQ(a.values()(99999), 100000 % 97 + 0.5);
    EXPECT_TRUE(throws(ErrorCode::bad_file, "cut: cannot unpack", [&] {
      read_matrix_market<double>(file_with("cut", bytes.substr(0, bytes.size() - 100)));
    }));
  }
}

TEST_F(Archives, TheCollectionsArchiveGivesTheMatrixNamedLikeItsFolder) {
  const std::string file = file_with("m.tar.gz", tar_gz({{"m/m_b.mtx", diagonal_of(1)},
                                                         {"m/m.mtx", diagonal_of(2)},
                                                         {"m/m_x.mtx", diagonal_of(3)}}));
  EXPECT_EQ(read_matrix_market<double>(file).rows(), 2);
  EXPECT_EQ(read_matrix_market_info(file).rows, 2);
}

TEST_F(Archives, AnotherArchiveMustHoldOneMatrix) {
  const auto read = [&](const Members& members) {
    return read_matrix_market<double>(file_with("a.tar.gz", tar_gz(members)));
  };
  EXPECT_EQ(
      read({{"notes.txt", "text"}, {"._one.mtx", "junk"}, {"one.mtx", diagonal_of(4)}}).rows(), 4);
  EXPECT_TRUE(throws(ErrorCode::bad_file, "holds no .mtx", [&] { read({{"notes.txt", "text"}}); }));
  EXPECT_TRUE(throws(ErrorCode::bad_file, "pick one of: p.mtx q.mtx", [&] {
    read({{"p.mtx", diagonal_of(1)}, {"q.mtx", diagonal_of(1)}});
  }));
  EXPECT_TRUE(throws(ErrorCode::bad_file, "a.tar.gz(p.mtx):1: ", [&] {
    read({{"p.mtx", "junk"}});
  }));
}
#else
TEST_F(Archives, WithoutLibarchiveTheMessageSaysHowToUnpack) {
  const auto advises = [&](const std::string& name, const char* magic, const std::string& command) {
    return throws(ErrorCode::not_supported, command + " " + path(name),
                  [&] { read_matrix_market<double>(file_with(name, magic)); });
  };
  EXPECT_TRUE(advises("a.mtx.gz", "\x1F\x8B", "gunzip"));
  EXPECT_TRUE(advises("a.mtx.xz", "\xFD\x37zXZ", "unxz"));
  EXPECT_TRUE(advises("a.mtx.bz2", "BZh9", "bunzip2"));
  EXPECT_TRUE(advises("a.tar.gz", "\x1F\x8B", "tar -xf"));
}
#endif

}  // namespace
}  // namespace spalier::test
