/* A decoder for one input, which hands its streams to a pipeline as it finds them. */
#pragma once

#include "inputs.h"

#include <gst/gst.h>

typedef struct FcFeed FcFeed;

struct FcFeed {
  const FcInput *input;
  guint n_sharing; /* decoders that the process runs at once, this one too */
  /* These are called on streaming threads. The first returns the element that is to get the video,
   * in any format that facedetect-track reads. Without the second, no sound is decoded. */
  GstElement *(*take_video) (FcFeed *feed, const GstCaps *caps);
  void (*take_sound) (FcFeed *feed, GstPad *pad);
  gpointer context;

  GstElement *decoder;        /* the pipeline's */
  GstPad *entry;              /* atomic: where the video goes in, once there is any */
  gint has_video, has_frames; /* atomic */
};

/* Adds the decoder to @pipeline. @feed has its first fields set, and must not move. */
void fc_feed_attach (FcFeed *feed, GstElement *pipeline);

/* Once the pipeline has stopped. */
void fc_feed_clear (FcFeed *feed);

/* Whether @message comes from the decoder, or from inside it. */
gboolean fc_feed_posted (const FcFeed *feed, GstMessage *message);

/* Ends the video where it is, so that the frames and tracks on their way are not lost. Returns
 * FALSE if none has come. */
gboolean fc_feed_end (FcFeed *feed);

/* Makes an element that GStreamer always has, or one of ours, in @pipeline. */
GstElement *fc_pipeline_add (GstElement *pipeline, const char *factory);
