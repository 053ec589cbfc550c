#include "kernels/panels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace grank::kernels {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
constexpr int kTileVectors = 8;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
constexpr int kTileVectors = 6;
#else
constexpr int kLanes = 4;
constexpr int kTileVectors = 4;
#endif
constexpr Index kTileWidth = Index{2} * kLanes;
constexpr Index kRowsAhead = 16;

using Floats = float __attribute__((vector_size(kLanes * sizeof(float))));

void pack(const double* columns, Index stride, Index rows, Index width, float* panel) {
  constexpr Index kStrip = 64;
  for (Index first = 0; first < rows; first += kStrip) {
    const Index last = std::min(rows, first + kStrip);
    for (Index j = 0; j < width; ++j) {
      for (Index k = first; k < last; ++k) {
        panel[k * width + j] = static_cast<float>(columns[j * stride + k]);
      }
    }
  }
}

struct Tile {
  const float* panel;
  Index panel_stride, depth, width;
  bool starts_sum;
};

/// Sums `count` vectors against kTileWidth columns in registers.
template <int count>
void multiply_tile(const Tile& tile, const float* data, const FloatVectors& vectors, double* out,
                   Index out_stride) {
  Floats sums[count][2] = {};
  const float* row = tile.panel;
  for (Index k = 0; k < tile.depth; ++k, row += tile.panel_stride, data += vectors.entry_stride) {
    __builtin_prefetch(row + kRowsAhead * tile.panel_stride);
    Floats left, right;
    std::memcpy(&left, row, sizeof left);
    std::memcpy(&right, row + kLanes, sizeof right);
#pragma GCC unroll 8
    for (int v = 0; v < count; ++v) {
      const float entry = data[v * vectors.vector_stride];
      sums[v][0] += entry * left;
      sums[v][1] += entry * right;
    }
  }
#pragma GCC unroll 8
  for (int v = 0; v < count; ++v, out += out_stride) {
    float sum[kTileWidth];
    const Floats left = sums[v][0], right = sums[v][1];
    std::memcpy(sum, &left, sizeof left);
    std::memcpy(sum + kLanes, &right, sizeof right);
    if (tile.width < kTileWidth) {
      for (Index j = 0; j < tile.width; ++j) out[j] = (tile.starts_sum ? 0 : out[j]) + sum[j];
    } else if (tile.starts_sum) {
      for (Index j = 0; j < kTileWidth; ++j) out[j] = sum[j];
    } else {
      for (Index j = 0; j < kTileWidth; ++j) out[j] += sum[j];
    }
  }
}

template <int count>
void multiply_from(Index v, const Tile& tile, const FloatVectors& vectors, double* out,
                   Index out_stride) {
  for (; v + count <= vectors.count; v += count) {
    multiply_tile<count>(tile, vectors.data + v * vectors.vector_stride, vectors,
                         out + v * out_stride, out_stride);
  }
  constexpr auto kFewer = static_cast<int>(std::bit_floor(count - 1U));
  if constexpr (kFewer > 0) multiply_from<kFewer>(v, tile, vectors, out, out_stride);
}

void multiply(const float* panels, Index rows, Index cols, const FloatVectors& vectors, double* out,
              Index out_stride) {
  for (Index first = 0; first < rows; first += kPanelDepth) {
    FloatVectors part = vectors;
    part.data += first * vectors.entry_stride;
    for (Index j = 0; j < cols; j += kTileWidth) {
      const Index panel_start = j / kPanelWidth * kPanelWidth;
      const Index width = std::min(kPanelWidth, cols - panel_start);
      const Tile tile{panels + panel_start * rows + first * width + (j - panel_start), width,
                      std::min(kPanelDepth, rows - first), std::min(kTileWidth, cols - j),
                      first == 0};
      multiply_from<kTileVectors>(0, tile, part, out + j, out_stride);
    }
  }
}

Index largest_two(const double* values, const double* factors, Index n, double* largest) {
  double first = 0;
#pragma omp simd reduction(max : first)
  for (Index j = 0; j < n; ++j) {
    const double size = std::abs(values[j]) * factors[j];
    first = size > first ? size : first;
  }
  double second = 0;
  Index matches = 0, place = 0;
#pragma omp simd reduction(max : second) reduction(+ : matches, place)
  for (Index j = 0; j < n; ++j) {
    const double size = std::abs(values[j]) * factors[j];
    const double rest = size == first ? 0 : size;
    second = rest > second ? rest : second;
    matches += size == first ? 1 : 0;
    place += size == first ? j : 0;
  }
  largest[0] = first;
  largest[1] = matches > 1 ? first : second;
  return matches > 1 ? 0 : place;
}

}  // namespace

template <>
Panels table<Panels, Isa::GRANK_ISA>() {
  return {pack, multiply, largest_two};
}

}  // namespace grank::kernels
