/* Lines up the two views' records by running time, and feeds them to the stereo matcher. It never
 * waits: that is the element's job. One thread at a time may use it. */
#pragma once

#include "elements.h"
#include "track/stereo.h"

typedef struct GstFacePairing GstFacePairing;

GstFacePairing *gst_face_pairing_new (const FcRigParams *params);
void gst_face_pairing_free (GstFacePairing *pairing);

void gst_face_pairing_add_right (GstFacePairing *pairing, FcRecord *record, FcTime running_time);
guint gst_face_pairing_n_waiting (const GstFacePairing *pairing);

/* Whether the right view has got as far as the left frame @record at @running_time. */
gboolean gst_face_pairing_has_reached (
    const GstFacePairing *pairing, const FcRecord *record, FcTime running_time);

/* The record to send with that left frame, made with whatever the right view has for it. */
FcRecord *gst_face_pairing_add_left (
    GstFacePairing *pairing, const FcRecord *record, FcTime running_time, GError **error);

/* Takes the oldest waiting right record as a moment of its own: the left view has stopped. */
gboolean gst_face_pairing_skip_left (GstFacePairing *pairing, GError **error);

/* Drops the waiting records, but not the tracks that they carry. */
void gst_face_pairing_flush (GstFacePairing *pairing);

/* Moves the complete tracks into @record; with @is_end, all tracks. */
gboolean gst_face_pairing_collect (
    GstFacePairing *pairing, FcRecord *record, gboolean is_end, GError **error);

/* How the views have differed, for the user; NULL if they have not. Static. */
const char *gst_face_pairing_mismatch (const GstFacePairing *pairing);
