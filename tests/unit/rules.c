/* Corrections hold, whatever the clustering was. */
#include "cluster/rules.h"
#include "cluster/cluster.h"
#include "unit.h"

#define N_TRACKS 24
#define N_ROUNDS 1000

static const char *const names[] = { "a", "b", "c", "d" };

typedef struct {
  guint whole[N_TRACKS], person[N_TRACKS], labels[N_TRACKS];
} Cast;

/* The labels have nothing to do with the people. */
static Cast
random_cast (GRand *random)
{
  Cast cast;
  for (guint i = 0; i < N_TRACKS; i++) {
    guint first = cast.whole[i] = i > 0 && below (random, 5) == 0 ? cast.whole[i - 1] : i;
    cast.person[i] = first < i ? cast.person[first] : below (random, G_N_ELEMENTS (names));
    cast.labels[i] = first < i ? cast.labels[first]
        : below (random, 8)    ? below (random, 5)
                               : FC_NOBODY;
  }
  return cast;
}

static void
apply (Cast *cast, const GArray *rules, GRand *random)
{
  g_autoptr (FcMatrix) vectors = random_directions (random, N_TRACKS, 8);

  fc_rules_apply (rules, vectors, cast->whole, cast->labels);
  for (guint i = 0; i < N_TRACKS; i++) {
    g_assert_true (cast->labels[i] < N_TRACKS || cast->labels[i] == FC_NOBODY);
    g_assert_cmpuint (cast->labels[i], ==, cast->labels[cast->whole[i]]);
  }
}

static void
assert_holds (const Cast *cast, const FcRule *rule)
{
  guint label = cast->labels[rule->track];

  g_assert_cmpuint (label, !=, FC_NOBODY);
  if (rule->other != FC_NOBODY && cast->whole[rule->track] != cast->whole[rule->other])
    g_assert_cmpint (label == cast->labels[rule->other], ==, rule->kind != FC_RULE_SPLIT);
  for (guint i = 0; rule->kind == FC_RULE_MOVE && rule->other == FC_NOBODY && i < N_TRACKS; i++)
    g_assert_cmpint (cast->labels[i] == label, ==, cast->whole[i] == cast->whole[rule->track]);
}

static void
true_corrections_all_hold (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr (GArray) rules = fc_array_new (FcRule);
    Cast cast = random_cast (random);

    for (guint i = 0; i <= round % 20; i++) {
      FcRule rule = { .track = below (random, N_TRACKS) };
      rule.other = below (random, 3) ? below (random, N_TRACKS) : FC_NOBODY;
      rule.kind = rule.other == FC_NOBODY                      ? FC_RULE_NAME
          : cast.person[rule.track] == cast.person[rule.other] ? FC_RULE_MERGE
                                                               : FC_RULE_SPLIT;
      rule.name = rule.kind == FC_RULE_NAME ? names[cast.person[rule.track]] : NULL;
      g_array_append_val (rules, rule);
    }
    apply (&cast, rules, random);
    for (guint i = 0; i < rules->len; i++) {
      const FcRule *rule = fc_array_at (rules, FcRule, i);
      assert_holds (&cast, rule);
      for (const FcRule *earlier = fc_array_at (rules, FcRule, 0); earlier < rule; earlier++)
        if (rule->name && earlier->name)
          g_assert_cmpint (cast.labels[rule->track] == cast.labels[earlier->track], ==,
              rule->name == earlier->name);
    }
  }
}

static void
the_last_correction_wins (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint round = 0; round < N_ROUNDS; round++) {
    g_autoptr (GArray) rules = fc_array_new (FcRule);
    Cast cast = random_cast (random);

    for (guint i = 0; i <= round % 40; i++) {
      FcRule rule = { .kind = below (random, FC_RULE_MOVE + 1) };
      gboolean is_alone =
          rule.kind == FC_RULE_NAME || (rule.kind == FC_RULE_MOVE && below (random, 2));
      rule.track = below (random, N_TRACKS);
      rule.other = is_alone ? FC_NOBODY : below (random, N_TRACKS);
      rule.name = rule.kind == FC_RULE_NAME ? names[below (random, G_N_ELEMENTS (names))] : NULL;
      g_array_append_val (rules, rule);
    }
    apply (&cast, rules, random);
    assert_holds (&cast, fc_array_last (rules, FcRule));
  }
}

static void
no_corrections_change_nothing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GArray) rules = fc_array_new (FcRule);
  Cast before = random_cast (random), after = before;

  apply (&after, rules, random);
  g_assert_true (is_same_partition (before.labels, after.labels, N_TRACKS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_TEST (true_corrections_all_hold);
  ADD_TEST (the_last_correction_wins);
  ADD_TEST (no_corrections_change_nothing);
  return g_test_run ();
}
