// gzip through zlib, which verifies the checksums that libarchive skips.
#pragma once

#include <spalier/io/byte_source.hpp>

namespace spalier::detail {

/// Unpacks each gzip member of `packed` in turn. A fetch throws `bad_file` on damage.
FetchBytes gunzip(ByteSource& packed);

}  // namespace spalier::detail
