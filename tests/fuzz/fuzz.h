/* A fuzz target feeds any bytes to one parser, and aborts if what comes out is unsound. The suite
 * links it with mutate.c. For libFuzzer:
 *
 *   CC=clang CXX=clang++ CFLAGS=-fsanitize=fuzzer-no-link meson setup build-fuzz \
 *     -Db_sanitize=address,undefined -Db_lundef=false
 *   ninja -C build-fuzz tests/libfuzzer-table && build-fuzz/tests/libfuzzer-table */
#pragma once

#include <glib.h>

/* Returns whether the parser accepted the @size bytes at @data, which a zero follows. */
gboolean fuzz_parse (const char *data, gsize size);

/* An input that it accepts, to mutate. */
GString *fuzz_example (void);
