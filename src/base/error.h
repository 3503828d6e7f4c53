/* The one error domain. Messages are for users: they name the cause and, where known, the fix. */
#pragma once

#include <glib.h>

#define FC_ERROR (g_quark_from_static_string ("facecluster-error"))

typedef enum {
  FC_ERROR_MODEL,   /* a network or cascade is missing or does not run */
  FC_ERROR_STORE,   /* the cast cannot be read or written */
  FC_ERROR_BUSY,    /* another process writes the cast */
  FC_ERROR_INPUT,   /* what the user supplied cannot be used */
  FC_ERROR_LIMIT,   /* the input is past a limit in bounds.h */
  FC_ERROR_NUMERIC, /* a solver failed */
} FcError;

/* Sets @error and returns FALSE, so that a check is one statement. */
#define fc_fail(error, code, ...) (g_set_error (error, FC_ERROR, code, __VA_ARGS__), FALSE)
