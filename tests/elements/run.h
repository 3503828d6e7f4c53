/* Runs a launch line, and keeps what it posts and the frames that reach the element named "out".
 * Where there are no models, the line gets the model-free detector and features. */
#pragma once

#include "elements.h"
#include "scenes.h"

#include <gst/check/gstharness.h>

#define OUT " ! fakesink name=out "
#define CLUSTERED " ! faceconstraints ! faceclustersink name=out "

typedef struct {
  GstElement *pipeline;
  GPtrArray *frames;   /* GstBuffer, since the last flush; read them while the pipeline stands */
  GPtrArray *messages; /* GstMessage */
  GPtrArray *warnings; /* their texts */
  char *error;         /* the first */
} Run;

typedef struct {
  const char *name;
  GTestFunc function;
} Test;

#define TEST(function) \
  { \
    "/" #function, function \
  }

/* The whole of a test program's main(). */
int run_tests (int argc, char **argv, const Test *tests, gsize count);

/* If there are no models, skips the test aloud and returns TRUE. */
gboolean skip_without_models (void);

Run *run_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
void run_free (Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Run, run_free)

/* Plays until a message of one of @types, or an error. A hang fails the test. */
void run_until (Run *run, GstMessageType types);
/* Plays to EOS, with no error. Returns @run. */
Run *run_well (Run *run);
/* Plays to an error that has @text in it. */
void run_to_error (Run *run, const char *text);
/* Goes to PAUSED, and waits for the sinks to preroll. */
void run_pause (Run *run);
void run_seek (Run *run, GstSeekFlags flags, guint first_frame, guint end_frame);

/* The pipeline owns it. */
GstElement *run_element (const Run *run, const char *name);

/* May change the writable @buffer, the @index-th. Returns whether it is to go on. */
typedef gboolean (*RunEditFunc) (GstBuffer *buffer, guint index);
/* Has @edit called on the buffers that leave the element @name. */
void run_edit (Run *run, const char *name, RunEditFunc edit);

const FcRecord *run_record (const Run *run, guint frame);
const GstFaceBoxesMeta *run_boxes (const Run *run, guint frame);
/* The FcTracks that the frames carry. */
GPtrArray *run_tracks (const Run *run);
/* The structures, which @run owns, of the element messages named @name. */
GPtrArray *run_posted (const Run *run, const char *name);
/* A count in the latest facecluster-result. */
guint run_result (const Run *run, const char *field);
void run_assert_one_warning (const Run *run, const char *text);

/* The box that has @centre near its middle. There must be one. */
const GstFaceBox *box_at (const GstFaceBoxesMeta *boxes, FcPoint centre);
/* Asserts that @boxes are those of @scene at @time, in a picture of any size. */
void assert_scene (const GstFaceBoxesMeta *boxes, const char *scene, GstClockTime time);

/* A harness that is not live, round the same kind of line. */
GstHarness *harness_new (const char *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHarness, gst_harness_teardown)

/* A new folder, which goes with all in it. */
typedef char Scratch;
Scratch *scratch_new (void);
void scratch_free (Scratch *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scratch, scratch_free)
