// Which SIMD instructions the processor has. The library holds kernels for each set and picks at
// run time, so neither it nor the application needs architecture flags.
#pragma once

namespace spalier::detail {

enum class InstructionSet { portable, avx2, avx512 };

/// The widest set that both this processor and this build of the library have.
InstructionSet widest_instruction_set();

const char* name_of(InstructionSet set);

}  // namespace spalier::detail
