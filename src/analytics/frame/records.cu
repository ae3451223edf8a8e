// Gathering rows in no order from a table larger than the caches waits for memory once for each cell. So the table is
// first copied into records, in order, and then there is one wait for each row.
#include <bit>

#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {
namespace {

constexpr int kRecordBytes = 64, kMostFields = 16, kRun = 256;
constexpr int64_t kCachedBytes = 4 << 20;
/// A GPU has a larger cache, and its threads keep a record in their registers.
constexpr int kDeviceWords = 4;
constexpr int64_t kDeviceCachedBytes = 32 << 20;

/// A string's field is where it starts, in the low half, and its length.
struct Field {
  const void* from;
  void* to;
  int16_t size, place;
  bool is_string, is_real;

  template <class Use>
  SATEEN_ANYWHERE void with_word(const Use& use) const {
    size == 8 ? use(uint64_t{}) : size == 4 ? use(uint32_t{}) : size == 2 ? use(uint16_t{}) : use(uint8_t{});
  }
  template <class Word>
  SATEEN_ANYWHERE Word word_of(int64_t row) const {
    const Word* const word = static_cast<const Word*>(from) + row;
    return is_string ? word[0] | (uint64_t{word[1]} - word[0]) << 32 : word[0];
  }
  /// All ones are a NaN.
  template <class Word>
  SATEEN_ANYWHERE Word missing() const {
    return is_real ? ~Word{0} >> 1 : 0;
  }
};

struct Layout {
  Field fields[kMostFields];
  int count = 0, bytes = 0;
};

int field_size(const Column& column) { return column.is_string() ? 8 : size_of(column.values.type); }

/// Calls `body(first, end)` for runs of rows whose records fit the first cache.
template <class Body>
void each_run(const Work& work, int64_t rows, const Body& body) {
  each_row_on_host(
      work, libs::divide_up(rows, kRun), [=](int64_t run) { body(run * kRun, std::min(rows, (run + 1) * kRun)); },
      kRun);
}

void pack(const Work& work, const Layout& layout, int64_t rows, unsigned char* records) {
  each_run(work, rows, [=](int64_t first, int64_t end) {
    for (const Field field : std::span(layout.fields, layout.count))
      field.with_word([&, stride = layout.bytes]<class Word>(Word) {
        for (int64_t i = first; i < end; ++i) {
          const Word word = field.word_of<Word>(i);
          std::memcpy(records + i * stride + field.place, &word, sizeof word);
        }
      });
  });
}

void unpack(const Work& work, const Layout& layout, const unsigned char* records, const int64_t* rows, int64_t count) {
  each_run(work, count, [=](int64_t first, int64_t end) {
    const int stride = layout.bytes;
    // Each field's loop asks for its share of the next run, so that memory is never idle.
    int64_t asked = end;
    const int64_t last = std::min(count, end + kRun);
    for (const Field field : std::span(layout.fields, layout.count))
      field.with_word([&, every = layout.count]<class Word>(Word) {
        const Word missing = field.missing<Word>();
        auto* to = static_cast<Word*>(field.to);
        for (int64_t i = first; i < end;) {
          if (asked < last) __builtin_prefetch(records + rows[asked++] * stride, 0, 2);
          for (const int64_t stop = std::min(end, i + every); i < stop; ++i) {
            const int64_t row = rows[i];
            to[i] = row < 0 ? missing : load<Word>(records + row * stride + field.place);
          }
        }
      });
  });
}

/// No field lies across two words.
struct alignas(16) DeviceRecord {
  uint64_t words[kDeviceWords];
};

__global__ void __launch_bounds__(libs::kBlock)
    pack_rows(const __grid_constant__ Layout layout, int64_t rows, DeviceRecord* records) {
  const int64_t i = int64_t{blockIdx.x} * libs::kBlock + threadIdx.x;
  if (i >= rows) return;
  DeviceRecord record{};
  for (int k = 0; k < layout.count; ++k) {
    const Field& field = layout.fields[k];
    uint64_t bits = 0;
    field.with_word([&]<class Word>(Word) { bits = field.word_of<Word>(i); });
#pragma unroll
    for (int w = 0; w < kDeviceWords; ++w) record.words[w] |= w == field.place / 8 ? bits << field.place % 8 * 8 : 0;
  }
  records[i] = record;
}

__global__ void __launch_bounds__(libs::kBlock)
    unpack_rows(const __grid_constant__ Layout layout, const DeviceRecord* records, const int64_t* rows,
                int64_t count) {
  const int64_t i = int64_t{blockIdx.x} * libs::kBlock + threadIdx.x;
  if (i >= count) return;
  const int64_t row = rows[i];
  const DeviceRecord record = records[row < 0 ? 0 : row];
  for (int k = 0; k < layout.count; ++k) {
    const Field& field = layout.fields[k];
    uint64_t bits = 0;
#pragma unroll
    for (int w = 0; w < kDeviceWords; ++w) bits |= w == field.place / 8 ? record.words[w] >> field.place % 8 * 8 : 0;
    field.with_word(
        [&]<class Word>(Word) { static_cast<Word*>(field.to)[i] = row < 0 ? field.missing<Word>() : bits; });
  }
}

void through_records(const Work& work, Layout layout, int64_t size, const int64_t* rows, int64_t count) {
  if (host_computes(work)) {
    layout.bytes = std::bit_ceil<unsigned>(layout.bytes);
    const Held<unsigned char> records = unset<unsigned char>(work, size * layout.bytes);
    pack(work, layout, size, records.data), unpack(work, layout, records.data, rows, count);
    return;
  }
  const auto shape = [](int64_t items) {
    return libs::Shape{dim3(libs::divide_up(items, libs::kBlock)), libs::kBlock};
  };
  const Held<DeviceRecord> records = unset<DeviceRecord>(work, size);
  libs::launch(pack_rows, shape(size), work.context(), layout, size, records.data);
  libs::launch(unpack_rows, shape(count), work.context(), layout, records.data, rows, count);
}

/// Whether most rows are far from the one before.
bool are_scattered(const Work& work, const int64_t* rows, int64_t count) {
  constexpr int kSamples = 64;
  const Held<int64_t> far = made<int64_t>(work, 1, [=](int64_t) {
    int64_t found = 0;
    for (int k = 0; k < kSamples; ++k) {
      const int64_t i = (count - 1) / kSamples * k;
      found += std::abs(rows[i + 1] - rows[i]) > 4096;
    }
    return found;
  });
  return peek(work, far.data) > kSamples / 2;
}

Column strings_at(const Work& work, const Column& column, const Array& spans, Array validity) {
  const auto write = [span = work.read<uint64_t>(spans), bytes = work.read<unsigned char>(column.values),
                      count = spans.size()](int64_t i, Pen& pen) {
    if (pen.place && i + 2 * kLookAhead < count) prefetch(bytes + static_cast<uint32_t>(span[i + 2 * kLookAhead]));
    pen.put(Text{bytes + static_cast<uint32_t>(span[i]), static_cast<int64_t>(span[i] >> 32)});
  };
  return write_strings(work, spans.size(), std::move(validity), write);
}

/// The columns at `places`, the widest first, which fit one record.
void gather_together(const Work& work, Columns& columns, std::span<const size_t> places, const Array& rows,
                     bool may_miss) {
  Layout layout;
  std::vector<Array> taken;
  for (const size_t place : places) {
    const Column& column = columns[place];
    taken.push_back(work.make({rows.size()}, column.is_string() ? Type::kUint64 : column.values.type));
    layout.fields[layout.count++] = {work.read(column.is_string() ? column.offsets : column.values),
                                     work.write(taken.back()),
                                     static_cast<int16_t>(field_size(column)),
                                     static_cast<int16_t>(layout.bytes),
                                     column.is_string(),
                                     libs::array::is_floating(column.values.type)};
    layout.bytes += field_size(column);
  }
  through_records(work, layout, columns[places[0]].size(), work.read<int64_t>(rows), rows.size());
  for (size_t k = 0; k < places.size(); ++k) {
    Column& column = columns[places[k]];
    const Array validity = gathered_validity(work, column, rows, may_miss);
    column = column.is_string() ? strings_at(work, column, taken[k], validity) : Column{taken[k], validity};
  }
}

}  // namespace

Columns gather(Columns columns, const Array& rows, bool may_miss) {
  if (columns.empty()) return columns;
  const Work work(columns[0].device());
  const Array wanted = libs::array::dense(libs::array::as_type(rows, Type::kInt64));
  const int64_t size = columns[0].size(), count = wanted.size();
  std::vector<size_t> fitting;
  int64_t bytes = 0;
  for (size_t k = 0; k < columns.size(); ++k)
    if (columns[k].size() == size && !(columns[k].is_string() && columns[k].values.size() > UINT32_MAX))
      fitting.push_back(k), bytes += size * field_size(columns[k]);
  const bool is_host = host_computes(work);
  const int record_bytes = is_host ? kRecordBytes : sizeof(DeviceRecord);
  if (bytes <= (is_host ? kCachedBytes : kDeviceCachedBytes) || count < 2 || 2 * count < size ||
      !are_scattered(work, work.read<int64_t>(wanted), count))
    fitting.clear();
  std::ranges::sort(fitting, std::greater(), [&](size_t k) { return field_size(columns[k]); });

  std::vector<bool> are_done(columns.size());
  for (size_t first = 0, end = 0; first < fitting.size(); first = end) {
    for (int used = 0; end < fitting.size() && end - first < kMostFields; ++end)
      if ((used += field_size(columns[fitting[end]])) > record_bytes) break;
    const auto places = std::span(fitting).subspan(first, end - first);
    // A string is read twice.
    const int64_t reads =
        std::ssize(places) + std::ranges::count_if(places, [&](size_t k) { return columns[k].is_string(); });
    if (reads < (is_host ? 2 : 3)) continue;
    gather_together(work, columns, places, wanted, may_miss);
    for (const size_t place : places) are_done[place] = true;
  }
  for (size_t k = 0; k < columns.size(); ++k)
    if (!are_done[k]) columns[k] = gather(columns[k], wanted, may_miss);
  return columns;
}

}  // namespace sateen::analytics::frame
