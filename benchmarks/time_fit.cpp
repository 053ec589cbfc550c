// Times fit_columns on a file of row-major float64 values, without Python.
// Prints the best of a few runs in seconds, and the number of coefficients.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <grank/grank.hpp>
#include <string>
#include <vector>

namespace {

constexpr int kMostRuns = 20;
constexpr double kEnoughSeconds = 2;

std::vector<double> read_table(const std::string& path, grank::Index count) {
  const auto bytes = static_cast<std::streamsize>(count * sizeof(double));
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot open " + path);
  if (file.tellg() != bytes) throw std::runtime_error(path + " does not hold rows x cols float64s");
  std::vector<double> values(count);
  file.seekg(0).read(reinterpret_cast<char*>(values.data()), bytes);
  return values;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("usage: time_fit PATH ROWS COLS THREADS");
  const grank::Index rows = std::stol(argv[2]), cols = std::stol(argv[3]);
  const std::vector<double> values = read_table(argv[1], rows * cols);
  const auto x = grank::MatrixView::row_major(values.data(), rows, cols);
  const grank::Control control{std::stoi(argv[4]), {}};

  double best = HUGE_VAL, total = 0;
  std::size_t coefficients = 0;
  for (int run = 0; run < kMostRuns && total < kEnoughSeconds; ++run) {
    const auto start = std::chrono::steady_clock::now();
    coefficients = grank::fit_columns(x, {}, control).coefficients.size();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    best = std::min(best, took.count());
    total += took.count();
  }
  std::printf("%.6f %zu\n", best, coefficients);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
