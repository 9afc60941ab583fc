// Included before the C of the bridge. Lean's runtime has these three as calls into a shared
// library, around which the compiler must save each floating-point register.
#include <lean/lean.h>

static inline lean_object *fieldproof_push(lean_object *array, double value) {
    size_t size = lean_sarray_size(array);
    if (LEAN_UNLIKELY(!lean_is_exclusive(array) || size == lean_sarray_capacity(array)))
        return lean_float_array_push(array, value);
    lean_float_array_cptr(array)[size] = value;
    lean_to_sarray(array)->m_size = size + 1;
    return array;
}

static inline uint8_t fieldproof_isfinite(double value) { return __builtin_isfinite(value) != 0; }
static inline uint8_t fieldproof_isnan(double value) { return __builtin_isnan(value) != 0; }

#define lean_float_array_push fieldproof_push
#define lean_float_isfinite fieldproof_isfinite
#define lean_float_isnan fieldproof_isnan
