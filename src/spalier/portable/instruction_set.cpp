#include <spalier/config.hpp>
#include <spalier/portable/instruction_set.hpp>

namespace spalier::detail {

InstructionSet widest_instruction_set() {
#if SPALIER_HAS_X86_SIMD
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return InstructionSet::avx2;
#endif
  return InstructionSet::portable;
}

const char* name_of(InstructionSet set) {
  if (set == InstructionSet::portable) return "portable";
  return set == InstructionSet::avx2 ? "avx2" : "avx512";
}

}  // namespace spalier::detail
