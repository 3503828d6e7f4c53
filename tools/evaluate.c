/* facecluster evaluate CAST TRUTH */
#include "base/error.h"
#include "confusion.h"
#include "summary.h"

static const FcSource *
choose_source (const FcCatalogue *catalogue, const char *wanted, GError **error)
{
  for (guint i = 0; i < catalogue->sources->len; i++) {
    const FcSource *source = fc_catalogue_source (catalogue, i);
    g_autofree char *id = g_strdup_printf ("%" G_GINT64_FORMAT, source->id);
    if (wanted ? g_str_equal (wanted, source->name) || g_str_equal (wanted, id)
               : catalogue->sources->len == 1)
      return source;
  }
  g_set_error (error, FC_ERROR, FC_ERROR_INPUT,
      "The cast has %u sources; give the id or name of one of them with --source",
      catalogue->sources->len);
  return NULL;
}

static void
print_scores (const FcEvaluation *evaluation, const char *picture)
{
  const FcMeasures *measures = &evaluation->measures;
  const struct {
    const char *name;
    double value;
  } scores[] = {
    { "accuracy", measures->matched / evaluation->n_labelled },
    { "recall", (double) evaluation->n_found / evaluation->n_labelled },
    { "purity", measures->purity },
    { "nmi", measures->nmi },
    { "bcubed_f", measures->bcubed_f },
    { "f_measure", measures->merged_f },
  };
  g_autoptr (JsonObject) json = json_object_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (scores); i++) {
    fc_json_set_number (json, scores[i].name, scores[i].value);
    if (!fc_command_wants_json)
      g_print ("%-10s %.3f\n", scores[i].name, scores[i].value);
  }
  json_object_set_int_member (json, "people_found", evaluation->cluster_ids->len);
  json_object_set_int_member (json, "people_true", evaluation->labels->len);
  fc_json_set_text (json, "picture", picture);
  if (fc_command_wants_json)
    fc_print_json (g_steal_pointer (&json));
  else
    g_print ("%-10s %u found, %u true\nThe confusion matrix is in %s\n", "people",
        evaluation->cluster_ids->len, evaluation->labels->len, picture);
}

FcExit
fc_verb_evaluate (char ***arguments)
{
  g_autofree char *wanted = NULL;
  g_autofree char *picture = NULL;
  const GOptionEntry options[] = {
    { "source", 0, 0, G_OPTION_ARG_STRING, &wanted,
        "The source that the truth is of, if the cast has several", "ID|NAME" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &picture,
        "Where to write the confusion matrix (default: confusion.png in the cast)", "PNG" },
    { NULL, 0, 0, 0, NULL, NULL, NULL },
  };
  FcUsage usage = { "CAST TRUTH",
    "Scores a cast against a CSV file with the columns frame, x, y, w, h and person.", 2, 2,
    options, NULL };
  g_autoptr (GError) error = NULL;

  if (!fc_command_parse (arguments, &usage))
    return FC_EXIT_USAGE;
  if (picture && !g_str_has_suffix (picture, ".png"))
    return fc_command_misuse ("-o must name a .png file");
  if (!picture)
    picture = g_build_filename ((*arguments)[1], "confusion.png", NULL);
  g_autoptr (FcStore) store = fc_store_open ((*arguments)[1], FC_STORE_READ, &error);
  g_autoptr (FcCast) cast = store ? fc_cast_load (store, &error) : NULL;
  const FcSource *source = cast ? choose_source (cast->catalogue, wanted, &error) : NULL;
  g_autoptr (FcEvaluation) evaluation =
      source ? fc_evaluate (store, cast->catalogue, source, (*arguments)[2], &error) : NULL;
  if (!evaluation || !fc_confusion_write (evaluation, picture, &error))
    return fc_command_fail (error);
  print_scores (evaluation, picture);
  return FC_EXIT_DONE;
}
