// Gives the Lean bridge a plain C interface, so that Rust need not know Lean's object layout.
#include <lean/lean.h>
#include <string.h>

void lean_initialize_runtime_module(void);
lean_object *initialize_bridge_Bridge(uint8_t builtin);
lean_object *fieldproof_bridge_names(lean_object *unit);
lean_object *fieldproof_bridge_answer(size_t entry, uint8_t software, uint8_t explain,
                                      lean_object *request);

// Starts Lean, once in a process. Returns the names of the entry points, or null.
const char *fieldproof_start(void) {
    lean_initialize_runtime_module();
    if (!lean_io_result_is_ok(initialize_bridge_Bridge(1))) return NULL;
    lean_io_mark_end_initialization();
    return lean_string_cstr(fieldproof_bridge_names(lean_box(0)));
}

// Lends the reply to `receive`, then frees it.
void fieldproof_answer(size_t entry, bool software, bool explain, const double *request,
                       size_t length, void (*receive)(void *, const double *, size_t),
                       void *receiver) {
    lean_object *wire = lean_alloc_sarray(sizeof(double), length, length);
    memcpy(lean_float_array_cptr(wire), request, length * sizeof(double));
    lean_object *reply = fieldproof_bridge_answer(entry, software, explain, wire);
    receive(receiver, lean_float_array_cptr(reply), lean_sarray_size(reply));
    lean_dec(reply);
}
