// Turns the rows of a square of bytes into its columns.
#ifndef WTEX_BASE_TRANSPOSE_H
#define WTEX_BASE_TRANSPOSE_H

#include "base/compiler.h"

#include <stddef.h>
#include <string.h>

#define WTEX_SQUARE_SIDE 16

#if WTEX_GNU_C

typedef uint8_t wtex_square_row __attribute__((vector_size(WTEX_SQUARE_SIDE)));

// The bytes of two rows in turn, from byte `n` of each.
#define WTEX_ZIP_2(n) (n), (n) + 16, (n) + 1, (n) + 17
#define WTEX_ZIP_8(n) WTEX_ZIP_2(n), WTEX_ZIP_2((n) + 2), WTEX_ZIP_2((n) + 4), WTEX_ZIP_2((n) + 6)
#ifdef __clang__
#define WTEX_ZIP(a, b, n) __builtin_shufflevector(a, b, WTEX_ZIP_8(n))
#else
#define WTEX_ZIP(a, b, n) __builtin_shuffle(a, b, (wtex_square_row){WTEX_ZIP_8(n)})
#endif

// A byte's place is its row's four bits and then its column's. This rotates them by one.
WTEX_INLINE void wtex_zip_rows(wtex_square_row *to, const wtex_square_row *from) {
#pragma GCC unroll 8
    for (size_t i = 0; i < WTEX_SQUARE_SIDE / 2; i++) {
        to[2 * i] = WTEX_ZIP(from[i], from[i + WTEX_SQUARE_SIDE / 2], 0);
        to[2 * i + 1] = WTEX_ZIP(from[i], from[i + WTEX_SQUARE_SIDE / 2], 8);
    }
}

WTEX_INLINE void wtex_transpose_square(uint8_t *to, size_t to_step, const uint8_t *from,
                                       size_t from_step) {
    wtex_square_row a[WTEX_SQUARE_SIDE], b[WTEX_SQUARE_SIDE];
#pragma GCC unroll 16
    for (size_t i = 0; i < WTEX_SQUARE_SIDE; i++)
        memcpy(&a[i], from + i * from_step, sizeof *a);
    wtex_zip_rows(b, a);
    wtex_zip_rows(a, b);
    wtex_zip_rows(b, a);
    wtex_zip_rows(a, b);
#pragma GCC unroll 16
    for (size_t i = 0; i < WTEX_SQUARE_SIDE; i++)
        memcpy(to + i * to_step, &a[i], sizeof *a);
}

#else

WTEX_INLINE void wtex_transpose_square(uint8_t *to, size_t to_step, const uint8_t *from,
                                       size_t from_step) {
    for (size_t row = 0; row < WTEX_SQUARE_SIDE; row++)
        for (size_t column = 0; column < WTEX_SQUARE_SIDE; column++)
            to[column * to_step + row] = from[row * from_step + column];
}

#endif
#endif
