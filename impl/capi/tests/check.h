// What the tests share. The first check that fails ends the program.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fieldproof.h"

#define CHECK(holds) check(holds, #holds, __FILE__, __LINE__)
#define OK(call) CHECK((call) == FP_STATUS_OK)
// The call gives a code, and a message with some words.
#define FAILS(code, words, call) CHECK((call) == FP_STATUS_##code && strstr(fp_last_error(), words))

static inline void check(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: not so: %s\nthe last error: %s\n", file, line, text, fp_last_error());
    exit(1);
}

// Whether a text of the library has some words. It frees the text.
static inline bool says(char *text, const char *words) {
    bool has_them = strstr(text, words);
    if (!has_them) fprintf(stderr, "%s\n", text);
    fp_text_free(text);
    return has_them;
}

void test_controller(const FpMap *map, const FpMap *other);
