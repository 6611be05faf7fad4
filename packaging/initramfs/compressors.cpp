#include "packaging/initramfs/compressors.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4hc.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "observer/supervise.h"
#include "packaging/initramfs/refusal.h"

namespace simi::initramfs {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kChunk = 1 << 20;
constexpr int kGzipWindow = 31;  // 32 KiB, with gzip's header.
constexpr std::string_view kLz4Magic = "\x02\x21\x4c\x18";
constexpr int kLz4Block = 8 << 20;

[[noreturn]] void refuse_as_cut_short() { refuse("the compressed data is cut short"); }

bool ends(int status, int when_ended, std::initializer_list<int> when_well) {
  if (status != when_ended && std::ranges::count(when_well, status) == 0)
    refuse("the compressed data is damaged (error {})", status);
  return status == when_ended;
}

// Runs a stream of zlib's kind until `step` says that it has ended. `step` is told when it has all the input.
template <typename Stream>
void pump(Stream& stream, std::string_view& input, std::string& output, std::uint64_t room,
          const auto& step) {
  std::string chunk(kChunk, '\0');
  for (bool has_ended = false; !has_ended;) {
    const std::size_t offered = std::min(input.size(), kChunk);
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(chunk.data());
    stream.avail_out = kChunk;
    has_ended = step(offered == input.size());
    if (!has_ended && offered == 0 && stream.avail_out == kChunk) refuse_as_cut_short();
    if (output.size() + (kChunk - stream.avail_out) > room) refuse_as_too_large();
    output.append(chunk, 0, kChunk - stream.avail_out);
    input.remove_prefix(offered - stream.avail_in);
  }
}

template <typename Stream>
std::string pumped(Stream& stream, std::string_view input, const auto& step) {
  std::string output;
  pump(stream, input, output, UINT64_MAX, step);
  return output;
}

// Frees what a library holds for a stream, on every way out.
template <typename Stream, typename End>
auto guard(Stream& stream, End end) {
  return std::unique_ptr<Stream, End>(&stream, end);
}

void require(bool has_started) {
  if (!has_started) refuse("the compressor cannot start, for want of memory or because of its settings");
}

void decode_gzip(std::string_view& data, std::string& plain, std::uint64_t room) {
  z_stream stream{};
  require(inflateInit2(&stream, kGzipWindow) == Z_OK);
  const auto freed = guard(stream, inflateEnd);
  pump(stream, data, plain, room, [&](bool) {
    return ends(inflate(&stream, Z_NO_FLUSH), Z_STREAM_END, {Z_OK, Z_BUF_ERROR});
  });
}

std::string encode_gzip(std::string_view plain, std::string_view /*original*/) {
  z_stream stream{};
  require(deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  const auto freed = guard(stream, deflateEnd);
  return pumped(stream, plain, [&](bool is_last) {
    return ends(deflate(&stream, is_last ? Z_FINISH : Z_NO_FLUSH), Z_STREAM_END, {Z_OK});
  });
}

void decode_bzip2(std::string_view& data, std::string& plain, std::uint64_t room) {
  bz_stream stream{};
  require(BZ2_bzDecompressInit(&stream, 0, 0) == BZ_OK);
  const auto freed = guard(stream, BZ2_bzDecompressEnd);
  pump(stream, data, plain, room,
       [&](bool) { return ends(BZ2_bzDecompress(&stream), BZ_STREAM_END, {BZ_OK}); });
}

std::string encode_bzip2(std::string_view plain, std::string_view original) {
  bz_stream stream{};
  require(BZ2_bzCompressInit(&stream, original[3] - '0', 0, 0) == BZ_OK);
  const auto freed = guard(stream, BZ2_bzCompressEnd);
  return pumped(stream, plain, [&](bool is_last) {
    return ends(BZ2_bzCompress(&stream, is_last ? BZ_FINISH : BZ_RUN), BZ_STREAM_END,
                {BZ_RUN_OK, BZ_FINISH_OK});
  });
}

// For xz and for lzma.
void decode_lzma(std::string_view& data, std::string& plain, std::uint64_t room) {
  lzma_stream stream{};
  require((data[0] == '\x5d' ? lzma_alone_decoder(&stream, UINT64_MAX)
                             : lzma_stream_decoder(&stream, UINT64_MAX, 0)) == LZMA_OK);
  const auto freed = guard(stream, lzma_end);
  pump(stream, data, plain, room, [&](bool) {
    return ends(lzma_code(&stream, LZMA_RUN), LZMA_STREAM_END, {LZMA_OK, LZMA_BUF_ERROR});
  });
}

std::string finish_lzma(lzma_stream& stream, std::string_view plain) {
  const auto freed = guard(stream, lzma_end);
  return pumped(stream, plain, [&](bool is_last) {
    return ends(lzma_code(&stream, is_last ? LZMA_FINISH : LZMA_RUN), LZMA_STREAM_END, {LZMA_OK});
  });
}

// The machine that boots must have the memory for the dictionary, so its size is kept.
lzma_options_lzma with_dictionary(std::uint32_t size) {
  lzma_options_lzma options{};
  lzma_lzma_preset(&options, LZMA_PRESET_DEFAULT);
  options.dict_size = std::max(size, LZMA_DICT_SIZE_MIN);
  return options;
}

// A kernel decodes only the filters and the check that it was built with, so those are kept too.
std::string encode_xz(std::string_view plain, std::string_view original) {
  const auto* header = reinterpret_cast<const std::uint8_t*>(original.data());
  lzma_stream_flags flags{};
  require(lzma_stream_header_decode(&flags, header) == LZMA_OK);
  std::array<lzma_filter, LZMA_FILTERS_MAX + 1> filters{};
  lzma_block block{.header_size = lzma_block_header_size_decode(header[LZMA_STREAM_HEADER_SIZE]),
                   .check = flags.check,
                   .filters = filters.data()};
  require(lzma_block_header_decode(&block, nullptr, header + LZMA_STREAM_HEADER_SIZE) == LZMA_OK);
  auto* options = static_cast<lzma_options_lzma*>(
      std::ranges::find(filters, LZMA_FILTER_LZMA2, &lzma_filter::id)->options);
  *options = with_dictionary(options->dict_size);
  lzma_stream stream{};
  const lzma_ret status = lzma_stream_encoder(&stream, filters.data(), flags.check);
  for (const lzma_filter& filter : filters) std::free(filter.options);
  require(status == LZMA_OK);
  return finish_lzma(stream, plain);
}

std::string encode_lzma(std::string_view plain, std::string_view original) {
  const lzma_options_lzma options = with_dictionary(number_at(original, 1, std::endian::little));
  lzma_stream stream{};
  require(lzma_alone_encoder(&stream, &options) == LZMA_OK);
  return finish_lzma(stream, plain);
}

void decode_zstd(std::string_view& data, std::string& plain, std::uint64_t room) {
  const auto context = guard(*ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  z_stream stream{};  // Only for its four fields.
  pump(stream, data, plain, room, [&](bool) {
    ZSTD_inBuffer input{stream.next_in, stream.avail_in, 0};
    ZSTD_outBuffer output{stream.next_out, stream.avail_out, 0};
    const std::size_t left = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(left) != 0) refuse("the compressed data is damaged ({})", ZSTD_getErrorName(left));
    stream.avail_in -= input.pos;
    stream.avail_out -= output.pos;
    return left == 0;
  });
}

std::string encode_zstd(std::string_view plain, std::string_view /*original*/) {
  const auto context = guard(*ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 9);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size());
  require(ZSTD_isError(size) == 0);
  packed.resize(size);
  return packed;
}

// The legacy format has no end mark: it ends before the first word that is no block size.
void decode_lz4(std::string_view& data, std::string& plain, std::uint64_t room) {
  std::string block(kLz4Block, '\0');
  data.remove_prefix(kLz4Magic.size());
  for (std::uint32_t size = 0;
       (size = number_at(data, 0, std::endian::little)) > 0 && size <= LZ4_COMPRESSBOUND(kLz4Block);
       data.remove_prefix(4 + size)) {
    if (4 + size > data.size()) refuse_as_cut_short();
    const int length = LZ4_decompress_safe(data.data() + 4, block.data(), size, kLz4Block);
    if (length < 0) refuse("the compressed data is damaged");
    if (plain.size() + length > room) refuse_as_too_large();
    plain.append(block, 0, length);
  }
}

std::string encode_lz4(std::string_view plain, std::string_view /*original*/) {
  std::string packed(kLz4Magic);
  std::string block(LZ4_COMPRESSBOUND(kLz4Block), '\0');
  for (std::size_t at = 0; at < plain.size(); at += kLz4Block) {
    const std::string_view piece = plain.substr(at, kLz4Block);
    const int size =
        LZ4_compress_HC(piece.data(), block.data(), piece.size(), block.size(), LZ4HC_CLEVEL_DEFAULT);
    require(size > 0);
    for (int shift = 0; shift < 32; shift += 8) packed += static_cast<char>(size >> shift);
    packed.append(block, 0, size);
  }
  return packed;
}

// The library for LZO is under the GPL, and knows nothing of lzop's container.
std::string run_lzop(const std::string& option, std::string_view input, std::uint64_t room) {
  observer::Observation done = observer::supervise(
      {.argv = {"lzop", "-c", option}},
      {.timeout = liveness::Timeout(std::chrono::hours(1)), .input = input, .output_limit = room});
  if (done.ending == observer::Ending::kOutputLimit) refuse_as_too_large();
  if (done.exit != observer::Exit::code(0)) refuse("lzop failed: {}", done.err.bytes);
  return std::move(done.out.bytes);
}

// Each block has two sizes and, as the kernel requires, one checksum. A size of zero ends the stream.
void decode_lzop(std::string_view& data, std::string& plain, std::uint64_t room) {
  constexpr std::size_t kName = 34;  // Its length is the byte before, and a checksum follows.
  std::uint64_t end = kName + (number_at(data, kName - 4, std::endian::big) & 0xFF) + 4;
  while (number_at(data, end, std::endian::big) != 0)
    end += 12ULL + number_at(data, end + 4, std::endian::big);
  if ((end += 4) > data.size()) refuse_as_cut_short();
  plain += run_lzop("-d", data.substr(0, end), room - plain.size());
  data.remove_prefix(end);
}

std::string encode_lzop(std::string_view plain, std::string_view /*original*/) {
  return run_lzop("-9", plain, 2 * kLargestImage);
}

constexpr Compressor kCompressors[] = {
    {"gzip", "\x1f\x8b", decode_gzip, encode_gzip},
    {"bzip2", "BZh", decode_bzip2, encode_bzip2},
    {"xz", "\3757zXZ\0"sv, decode_lzma, encode_xz},
    {"lzma", "\x5d\0"sv, decode_lzma, encode_lzma},
    {"zstd", "\x28\xb5\x2f\xfd", decode_zstd, encode_zstd},
    {"lz4", kLz4Magic, decode_lz4, encode_lz4},
    {"lzop", "\x89LZO\0\r\n\x1a\n"sv, decode_lzop, encode_lzop},
};

}  // namespace

const Compressor* compressor_at(std::string_view data) {
  const Compressor* found = std::ranges::find_if(
      kCompressors, [&](const Compressor& each) { return data.starts_with(each.magic); });
  return found == std::end(kCompressors) ? nullptr : found;
}

std::uint32_t number_at(std::string_view data, std::uint64_t offset, std::endian order) {
  if (offset + 4 > data.size()) return 0;
  std::uint32_t number = 0;
  for (std::size_t at = 0; at < 4; ++at)
    number =
        number << 8 | static_cast<unsigned char>(data[offset + (order == std::endian::big ? at : 3 - at)]);
  return number;
}

}  // namespace simi::initramfs
