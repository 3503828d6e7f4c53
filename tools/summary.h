/* What the verbs print on standard output. */
#pragma once

#include "command.h"
#include "report/json.h"

/* Takes @object. */
void fc_print_json (JsonObject *object);

/* The cast's warnings, then its table of people, or with --json the whole of cast.json. */
void fc_print_cast (const FcCast *cast, const char *location);

/* Clusters, writes the reports and prints the cast. */
FcExit fc_update_and_print (FcStore *store, const FcSettings *settings, const char *location);
