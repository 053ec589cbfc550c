#include "support/isa.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "support/text.hpp"

namespace grank {
namespace {

Isa supported_isa() {
#if defined(__x86_64__) && !defined(GRANK_BASELINE_ONLY)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return Isa::baseline;
  }
  const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return wide ? Isa::avx512 : Isa::avx2;
#else
  return Isa::baseline;
#endif
}

Isa allowed_isa() {
  const char* wanted = std::getenv("GRANK_KERNELS");
  if (wanted == nullptr || *wanted == '\0') return Isa::avx512;
  for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512}) {
    if (std::string_view(wanted) == isa_name(isa)) return isa;
  }
  throw InputError(text("GRANK_KERNELS must be baseline, avx2 or avx512, not '", wanted, "'"));
}

}  // namespace

Isa active_isa() { return std::min(supported_isa(), allowed_isa()); }

const char* isa_name(Isa isa) {
  return std::array{"baseline", "avx2", "avx512"}[static_cast<int>(isa)];
}

}  // namespace grank
