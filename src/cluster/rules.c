/* The tracks that rules point at form groups, each of which will be one person. A cluster then
 * goes to the group that has a track in it, or is shared out if several groups have. */
#include "cluster/rules.h"

#include "base/order.h"
#include "cluster/cluster.h"

#include <math.h>

#define SHARING_ROUNDS 5

typedef struct {
  guint parent;
  gboolean is_pointed_at;
  gboolean is_moved; /* so its cluster does not follow it */
  const char *name;  /* these two count at a group's root */
  GSList *apart;     /* tracks that the group must not hold */
} Track;

static guint
root_of (Track *tracks, guint index)
{
  while (tracks[index].parent != index)
    index = tracks[index].parent = tracks[tracks[index].parent].parent;
  return index;
}

/* Does nothing if a rule that was applied before forbids it. */
static void
unite (Track *tracks, guint first, guint second)
{
  guint a = root_of (tracks, first), b = root_of (tracks, second);

  if (a == b || (tracks[a].name && tracks[b].name && !g_str_equal (tracks[a].name, tracks[b].name)))
    return;
  for (GSList *item = tracks[b].apart; item; item = item->next)
    if (root_of (tracks, GPOINTER_TO_UINT (item->data)) == a)
      return;
  tracks[b].parent = a;
  tracks[a].name = tracks[a].name ? tracks[a].name : tracks[b].name;
  tracks[a].apart = g_slist_concat (g_steal_pointer (&tracks[b].apart), tracks[a].apart);
}

static void
keep_apart (Track *tracks, guint first, guint second)
{
  guint a = root_of (tracks, first), b = root_of (tracks, second);
  if (a != b) {
    tracks[a].apart = g_slist_prepend (tracks[a].apart, GUINT_TO_POINTER (b));
    tracks[b].apart = g_slist_prepend (tracks[b].apart, GUINT_TO_POINTER (a));
  }
}

static void
give_name (Track *tracks, guint track, const char *name, GHashTable *bearers)
{
  Track *root = &tracks[root_of (tracks, track)];
  gpointer bearer;

  if (root->name)
    return;
  if (g_hash_table_lookup_extended (bearers, name, NULL, &bearer)) {
    unite (tracks, GPOINTER_TO_UINT (bearer), track);
  } else {
    root->name = name;
    g_hash_table_insert (bearers, (gpointer) name, GUINT_TO_POINTER (track));
  }
}

static void
form_groups (Track *tracks, const GArray *rules, const guint *whole)
{
  g_autoptr (GHashTable) bearers = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = rules->len; i-- > 0;) {
    const FcRule *rule = fc_array_at (rules, FcRule, i);
    guint track = whole[rule->track],
          other = rule->other == FC_NOBODY ? FC_NOBODY : whole[rule->other];

    /* A track that is moved later no longer stands for the person that this rule meant. */
    if (tracks[track].is_moved || (other != FC_NOBODY && tracks[other].is_moved))
      continue;
    tracks[track].is_pointed_at = TRUE;
    if (other != FC_NOBODY)
      tracks[other].is_pointed_at = TRUE;
    tracks[track].is_moved = rule->kind == FC_RULE_MOVE;
    if (rule->kind == FC_RULE_NAME)
      give_name (tracks, track, rule->name, bearers);
    else if (rule->kind == FC_RULE_SPLIT)
      keep_apart (tracks, track, other);
    else if (other != FC_NOBODY)
      unite (tracks, other, track);
  }
}

/* Shares the @members of a cluster among the groups of its @seeds, by k-means with the seeds held.
 */
static void
share_out (Track *tracks, const GArray *members, const GArray *seeds, const FcMatrix *vectors,
    guint *group_of)
{
  for (int round = 0; round < SHARING_ROUNDS; round++) {
    g_autoptr (FcMatrix) centres =
        fc_matrix_select_rows (vectors, fc_array_at (seeds, guint, 0), seeds->len);
    for (guint i = 0; round > 0 && i < members->len; i++) {
      guint member = g_array_index (members, guint, i);
      fc_add_scaled (fc_matrix_row (centres, group_of[member]), 1, fc_matrix_row (vectors, member),
          vectors->columns);
    }
    fc_matrix_normalise_rows (centres);
    for (guint i = 0; i < members->len; i++) {
      guint member = g_array_index (members, guint, i);
      float best = -INFINITY;
      for (guint seed = 0; seed < seeds->len; seed++) {
        float likeness = fc_dot (
            fc_matrix_row (centres, seed), fc_matrix_row (vectors, member), vectors->columns);
        if (likeness > best) {
          best = likeness;
          group_of[member] = seed;
        }
      }
    }
  }
  for (guint i = 0; i < members->len; i++) {
    guint member = g_array_index (members, guint, i);
    group_of[member] = root_of (tracks, g_array_index (seeds, guint, group_of[member]));
  }
}

static void
free_list (gpointer list)
{
  if (list)
    g_array_unref (list);
}

/* By label, the whole tracks that are (or are not) pointed at, without the moved; NULL for none. */
static GPtrArray *
list_by_cluster (
    const Track *tracks, const guint *whole, const guint *labels, guint count, gboolean pointed_at)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func (free_list);
  g_ptr_array_set_size (lists, (gint) count);
  for (guint i = 0; i < count; i++) {
    if (whole[i] != i || labels[i] == FC_NOBODY || tracks[i].is_moved ||
        tracks[i].is_pointed_at != pointed_at)
      continue;
    if (!lists->pdata[labels[i]])
      lists->pdata[labels[i]] = fc_array_new (guint);
    g_array_append_val ((GArray *) lists->pdata[labels[i]], i);
  }
  return lists;
}

/* Unites the seeds as far as the rules allow, and keeps one of each group that is left. */
static void
unite_seeds (Track *tracks, GArray *seeds)
{
  guint *seed = fc_array_at (seeds, guint, 0), n_kept = 0;
  for (guint i = 0; i < seeds->len; i++) {
    guint j = 0;
    for (; j < n_kept; j++) {
      unite (tracks, seed[j], seed[i]);
      if (root_of (tracks, seed[j]) == root_of (tracks, seed[i]))
        break;
    }
    if (j == n_kept)
      seed[n_kept++] = seed[i];
  }
  g_array_set_size (seeds, n_kept);
}

void
fc_rules_apply (const GArray *rules, const FcMatrix *vectors, const guint *whole, guint *labels)
{
  guint count = vectors->rows;
  g_autofree Track *tracks = g_new0 (Track, count + 1);
  g_autofree guint *group_of = g_new0 (guint, count + 1);

  for (guint i = 0; i < count; i++)
    tracks[i].parent = i;
  form_groups (tracks, rules, whole);
  g_autoptr (GPtrArray) seeds = list_by_cluster (tracks, whole, labels, count, TRUE);
  g_autoptr (GPtrArray) members = list_by_cluster (tracks, whole, labels, count, FALSE);
  for (guint label = 0; label < count; label++)
    if (seeds->pdata[label])
      unite_seeds (tracks, seeds->pdata[label]);

  /* A new label is one of the person's tracks. */
  for (guint label = 0; label < count; label++) {
    const GArray *free_members = members->pdata[label];
    if (free_members && seeds->pdata[label])
      share_out (tracks, free_members, seeds->pdata[label], vectors, group_of);
    for (guint i = 0; free_members && !seeds->pdata[label] && i < free_members->len; i++)
      group_of[g_array_index (free_members, guint, i)] = g_array_index (free_members, guint, 0);
  }
  for (guint i = 0; i < count; i++) {
    if (tracks[whole[i]].is_pointed_at)
      labels[i] = root_of (tracks, whole[i]);
    else if (labels[i] != FC_NOBODY)
      labels[i] = group_of[whole[i]];
    g_slist_free (g_steal_pointer (&tracks[i].apart));
  }
}
