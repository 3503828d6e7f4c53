/* The writers of each report, for reports.c. A failure is remembered by @output or by the store's
 * database. docs/cast.md describes the formats. */
#pragma once

#include "cast/cast.h"
#include "report/output.h"

/* The track whose portrait shows @person best. */
const FcEntry *fc_choose_portrait (const FcCast *cast, FcStore *store, const FcPerson *person);

void fc_write_faces_csv (FcOutput *output, const FcCast *cast, FcStore *store);
void fc_write_vtt (FcOutput *output, const FcCast *cast);
void fc_write_edl (FcOutput *output, const FcCast *cast);
void fc_write_html (FcOutput *output, const FcCast *cast, FcStore *store);
