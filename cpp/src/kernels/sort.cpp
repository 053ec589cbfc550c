// A bucket sort that carries row numbers. Buckets bring each key close to its place, vectorised
// exchanges settle most of the rest, and an insertion pass that rarely moves a key ends the job.
#include "kernels/sort.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/gather.hpp"

namespace grank::kernels {
namespace {

constexpr Index kLargestUnsplitBucket = 24;
constexpr Index kCoarseBuckets = 512;
constexpr int kLinearDepths = 3;

struct Range {
  double low, high;
};

Range extremes(const double* keys, Index n) {
  double low = keys[0];
  double high = keys[0];
#pragma omp simd reduction(min : low) reduction(max : high)
  for (Index i = 0; i < n; ++i) {
    low = keys[i] < low ? keys[i] : low;
    high = keys[i] > high ? keys[i] : high;
  }
  return {low, high};
}

/// Where most keys lie. Long tails would crowd them into a few buckets.
Range bulk(const double* keys, Index n, Range all) {
  const Index sample = std::min<Index>(n, 1024);
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index i = 0; i < sample; ++i) sum += keys[i];
  const double mean = sum / static_cast<double>(sample);
  double deviation = 0;
#pragma omp simd reduction(+ : deviation)
  for (Index i = 0; i < sample; ++i) deviation += std::abs(keys[i] - mean);
  const double reach = 3.5 * deviation / static_cast<double>(sample);
  const Range range{std::max(all.low, mean - reach), std::min(all.high, mean + reach)};
  return range.low < range.high ? range : all;
}

bool assign_linearly(const double* keys, Index n, Range range, Index count,
                     std::uint16_t* buckets) {
  const auto last = static_cast<double>(count - 1);
  const double scale = last / (range.high - range.low);
  if (!(scale > 0 && scale < 1e300)) return false;
  for (Index i = 0; i < n; ++i) {
    double place = (keys[i] - range.low) * scale;
    place = place < 0 ? 0 : place;
    place = place > last ? last : place;
    buckets[i] = static_cast<std::uint16_t>(static_cast<std::int32_t>(place));
  }
  return true;
}

std::uint64_t ordered_bits(double key) {
  const auto bits = std::bit_cast<std::uint64_t>(key + 0.0);
  return (bits >> 63) != 0 ? ~bits : bits | (std::uint64_t{1} << 63);
}

/// A radix pass: it uses up at least four bits of any keys, which bounds the depth.
void assign_by_bits(const double* keys, Index n, Range all, Index count, std::uint16_t* buckets) {
  const std::uint64_t low = ordered_bits(all.low);
  const auto span = static_cast<int>(std::bit_width(ordered_bits(all.high) - low));
  const auto kept = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) - 1;
  const int shift = std::max(0, span - kept);
  for (Index i = 0; i < n; ++i) {
    buckets[i] = static_cast<std::uint16_t>((ordered_bits(keys[i]) - low) >> shift);
  }
}

/// Writes keys and their rows (0, 1, ... if null) to arrays at `first`, in the order of buckets.
void distribute(const double* keys, const Row* rows, Index n, Range all, const SortArrays& arrays,
                Index first, Row* ends, int depth) {
  const Index count = n <= kSortLeaf ? 2 * n : kCoarseBuckets;
  std::uint16_t* buckets = arrays.buckets;
  const bool linear =
      depth < kLinearDepths &&
      assign_linearly(keys, n, depth == 0 ? bulk(keys, n, all) : all, count, buckets);
  if (!linear) assign_by_bits(keys, n, all, count, buckets);

  std::memset(ends, 0, count * sizeof(Row));
  for (Index i = 0; i < n; ++i) ++ends[buckets[i]];
  Row largest = 0;
  for (Index b = 0; b < count; ++b) largest = ends[b] > largest ? ends[b] : largest;
  auto total = static_cast<Row>(first);
  for (Index b = 0; b < count; ++b) {
    const Row size = ends[b];
    ends[b] = total;
    total += size;
  }
  double* values = arrays.values;
  Row* order = arrays.order;
  for (Index i = 0; i < n; ++i) {
    const Row place = ends[buckets[i]]++;
    if (n > kSortLeaf && place + 32 < n) {  // The processor cannot follow so many streams.
      __builtin_prefetch(values + place + 16, 1, 2);
      __builtin_prefetch(order + place + 32, 1, 2);
    }
    values[place] = keys[i];
    order[place] = rows != nullptr ? rows[i] : static_cast<Row>(i);
  }
  if (largest <= kLargestUnsplitBucket) return;

  for (Index b = 0, start = first; b < count; start = ends[b++]) {
    const Index size = ends[b] - start;
    if (size <= kLargestUnsplitBucket) continue;
    const Range inner = extremes(values + start, size);
    if (inner.low == inner.high) continue;
    std::memcpy(arrays.spare_values, values + start, size * sizeof(double));
    std::memcpy(arrays.spare_order, order + start, size * sizeof(Row));
    distribute(arrays.spare_values, arrays.spare_order, size, inner, arrays, start, ends + count,
               depth + 1);
  }
}

/// Orders positions (0, 1), (2, 3), ... by masks. A choice of values would become a branch where
/// the instruction set has no masked stores.
void exchange_pairs(double* __restrict values, Row* __restrict order, Index pairs) {
  for (Index p = 0; p < pairs; ++p) {
    const auto a = std::bit_cast<std::uint64_t>(values[2 * p]);
    const auto b = std::bit_cast<std::uint64_t>(values[2 * p + 1]);
    const auto mask = -static_cast<std::uint64_t>(values[2 * p + 1] < values[2 * p]);
    values[2 * p] = std::bit_cast<double>(a ^ ((a ^ b) & mask));
    values[2 * p + 1] = std::bit_cast<double>(b ^ ((a ^ b) & mask));
    std::uint64_t rows = 0;
    std::memcpy(&rows, order + 2 * p, sizeof rows);
    rows ^= (rows ^ (rows << 32 | rows >> 32)) & mask;
    std::memcpy(order + 2 * p, &rows, sizeof rows);
  }
}

Index descents(const double* values, Index n) {
  Index count = 0;
  for (Index i = 1; i < n; ++i) count += static_cast<Index>(values[i] < values[i - 1]);
  return count;
}

/// Finishes a nearly sorted array, unless that takes more than `budget` moves.
bool settle(double* values, Row* order, Index n, Index budget) {
  constexpr Index kBlock = 1024;
  constexpr Index kStrip = 16;
  for (Index first = 0; first < n; first += kBlock) {
    const Index size = std::min(kBlock, n - first);
    for (int round = 0; round < 3 && descents(values + first, size) > size / 64; ++round) {
      exchange_pairs(values + first, order + first, size / 2);
      exchange_pairs(values + first + 1, order + first + 1, (size - 1) / 2);
    }
    for (Index strip = std::max<Index>(first, 1); strip < first + size; strip += kStrip) {
      const Index end = std::min(strip + kStrip, n);
      if (end == strip + kStrip && descents(values + strip - 1, kStrip + 1) == 0) continue;
      for (Index i = strip; i < end; ++i) {
        const double value = values[i];
        if (!(value < values[i - 1])) continue;
        const Row row = order[i];
        Index place = i;
        for (; place > 0 && value < values[place - 1]; --place) {
          values[place] = values[place - 1];
          order[place] = order[place - 1];
        }
        values[place] = value;
        order[place] = row;
        budget -= i - place;
        if (budget < 0) return false;
      }
    }
  }
  return true;
}

void sort(const double* keys, Index n, const SortArrays& arrays) {
  distribute(keys, nullptr, n, extremes(keys, n), arrays, 0, arrays.counts, 0);
  settle(arrays.values, arrays.order, n, kLargestUnsplitBucket * n);
}

bool resort(const double* keys, Index n, const SortArrays& arrays) {
  gather(keys, arrays.order, n, arrays.values);
  return settle(arrays.values, arrays.order, n, n);
}

}  // namespace

template <>
Sort table<Sort, Isa::GRANK_ISA>() {
  return {sort, resort};
}

}  // namespace grank::kernels
