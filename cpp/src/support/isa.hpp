#pragma once

#include <cstdint>

namespace grank {

enum class Isa : std::uint8_t { baseline, avx2, avx512 };

/// The widest instruction set that the processor has and GRANK_KERNELS, if set, allows.
Isa active_isa();

const char* isa_name(Isa isa);

}  // namespace grank
