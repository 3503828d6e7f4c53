/* The links of random programmes, against a comparison of every two tracks. */
#include "track/linker.h"
#include "unit.h"

#define FRAME (40 * FC_MILLISECOND)
#define PIECE_FRAMES (FC_PIECE_DURATION / FRAME)
#define N_FRAMES 3000
#define N_PLACES 4

/* Each place on the screen has a face that comes and goes. Appends the pieces that end here. */
static FcRecord *
next_record (GRand *random, gint64 frame, FcTrack **open, GPtrArray *all)
{
  FcRecord *record = fc_record_new ();
  FcFace face = { .frame = frame, .time = frame * FRAME };

  record->frame = frame;
  record->time = face.time;
  record->is_last = frame == N_FRAMES - 1;
  for (guint place = 0; place < N_PLACES; place++) {
    if (!open[place] && below (random, 30) == 0)
      open[place] = fc_track_new (1 + frame * N_PLACES + place);
    FcTrack *track = open[place];
    if (!track)
      continue;
    g_array_append_val (track->faces, face);
    track->end = face.time + FRAME;
    gboolean leaves = record->is_last || below (random, 6 << (2 * place)) == 0;
    if (!leaves && track->faces->len < PIECE_FRAMES)
      continue;
    g_ptr_array_add (all, track);
    g_ptr_array_add (record->ended, fc_track_ref (track));
    track->serial = all->len;
    track->goes_on = !leaves;
    if ((open[place] = leaves ? NULL : fc_track_new (track->id)))
      open[place]->previous = track->serial;
  }
  record->n_ended = all->len;
  return record;
}

static const FcTrackLink *
find_link (const FcTrack *track, const FcTrack *other, FcLinkKind kind)
{
  for (guint i = 0; i < track->links->len; i++) {
    const FcTrackLink *link = fc_array_at (track->links, FcTrackLink, i);
    if (link->serial == other->serial && link->kind == kind)
      return link;
  }
  return NULL;
}

static void
assert_links (const GPtrArray *kept, guint index, FcLinkChoice choice)
{
  const FcTrack *track = kept->pdata[index];
  guint n_links = 0;

  for (guint i = 0; i < index; i++) {
    const FcTrack *other = kept->pdata[i];
    FcTime together = MIN (track->end, other->end) -
        MAX (fc_track_face (track, 0)->time, fc_track_face (other, 0)->time);
    const FcTrackLink *must = find_link (track, other, FC_LINK_MUST),
                      *cannot = find_link (track, other, FC_LINK_CANNOT);

    g_assert_cmpint (must != NULL, ==,
        track->id == other->id && together == 0 &&
            (choice == FC_LINKS_ALL || choice == FC_LINKS_MUST));
    g_assert_cmpint (
        cannot != NULL, ==, together > 0 && (choice == FC_LINKS_ALL || choice == FC_LINKS_CANNOT));
    if (cannot)
      g_assert_cmpfloat_with_epsilon (cannot->seconds, fc_seconds (together), 1e-3);
    n_links += must || cannot;
  }
  g_assert_cmpuint (track->links->len, ==, n_links);
}

static void
tracks_are_linked_exactly_where_they_meet (void)
{
  for (guint seed = 0; seed < 12; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GPtrArray) all = fc_track_array_new ();
    g_autoptr (GPtrArray) kept = fc_track_array_new ();
    FcLinkerParams params = { .min_frames = 1 + seed, .links = seed % (FC_LINKS_NONE + 1) };
    FcLinker *linker = fc_linker_new (&params);
    FcTrack *open[N_PLACES] = { NULL };
    guint n_long = 0;

    for (gint64 frame = 0; frame < N_FRAMES; frame++) {
      g_autoptr (FcRecord) record = next_record (random, frame, open, all);
      g_autoptr (FcRecord) linked = fc_linker_process (linker, record);
      for (guint i = 0; i < linked->ended->len; i++)
        g_ptr_array_add (kept, fc_track_ref (linked->ended->pdata[i]));
      g_assert_cmpuint (linked->n_ended, ==, kept->len);
    }
    for (guint i = 0; i < all->len; i++) {
      const FcTrack *track = all->pdata[i];
      n_long += track->previous || track->faces->len >= params.min_frames;
    }
    g_assert_cmpuint (kept->len, ==, n_long);
    for (guint i = 0; i < kept->len; i++)
      assert_links (kept, i, params.links);
    fc_linker_free (linker);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (tracks_are_linked_exactly_where_they_meet);
  return g_test_run ();
}
