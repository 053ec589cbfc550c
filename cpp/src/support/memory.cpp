#include "support/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <new>

#include "support/text.hpp"

namespace grank {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr double kAlwaysFits = 64e6;

double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit cap{};
    if (getrlimit(resource, &cap) == 0) limit = std::min(limit, static_cast<double>(cap.rlim_cur));
  }
  double container = 0;
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> container) limit = std::min(limit, container);
  return limit;
}

}  // namespace

void require_memory(double bytes, const std::string& what, const std::string& alternative) {
  if (bytes < kAlwaysFits) return;
  const double limit = memory_limit();
  if (bytes <= limit) return;
  throw InputError(text(what, " needs ", bytes / 1e9, " GB of memory, and this process may use ",
                        limit / 1e9, " GB. ", alternative));
}

void* allocate(std::size_t bytes) {
  const std::size_t alignment = bytes >= kHugePage / 2 ? kHugePage : kCacheLine;
  const std::size_t padded = (bytes / alignment + 1) * alignment;
  void* data = std::aligned_alloc(alignment, padded);
  if (data == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(data, padded, MADV_HUGEPAGE);
#endif
  return data;
}

Matrix zeros(Index rows, Index cols) {
  Matrix matrix(rows, cols);
  std::fill_n(matrix.column(0), matrix.stride() * cols, 0.0);
  return matrix;
}

}  // namespace grank
