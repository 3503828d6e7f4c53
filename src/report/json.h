/* cast.json, and short ways to add members with JSON-GLib. */
#pragma once

#include "cast/cast.h"

#include <json-glib/json-glib.h>

#define FC_JSON_FORMAT 1

/* The whole of cast.json. @has_portraits: people/ is written too. The caller frees it. */
JsonObject *fc_cast_to_json (const FcCast *cast, gboolean has_portraits);

JsonObject *fc_appearance_to_json (
    const FcCast *cast, const FcPerson *person, const FcAppearance *appearance);

/* The person's portrait, from the cast's folder. The caller frees it. */
char *fc_portrait_name (const FcPerson *person);

/* @text may be NULL, and need not be valid UTF-8. */
void fc_json_set_text (JsonObject *object, const char *name, const char *text);

/* To three decimals; null for NaN. */
void fc_json_set_number (JsonObject *object, const char *name, double number);

/* Returns the new, empty array, which @object owns. */
JsonArray *fc_json_add_array (JsonObject *object, const char *name);

/* Takes @object. */
void fc_json_append (GString *text, JsonObject *object, gboolean pretty);
