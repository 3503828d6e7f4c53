#include "choices.h"

#include "base/text.h"

static const struct {
  const char *element, *name;
  FcChoices groups;
} properties[] = {
  { "faceclustersink", "method", FC_CHOICES_CLUSTERING },
  { "faceclustersink", "features", FC_CHOICES_CLUSTERING },
  { "faceclustersink", "people", FC_CHOICES_CLUSTERING },
  { "faceclustersink", "gap-limit", FC_CHOICES_CLUSTERING },
  { "faceclustersink", "embedder-model", FC_CHOICES_CLUSTERING },
  { "faceclustersink", "device", FC_CHOICES_CLUSTERING },
  { "faceconstraints", "links", FC_CHOICES_CLUSTERING | FC_CHOICES_TRACKS },
  { "faceconstraints", "corrections", FC_CHOICES_CLUSTERING },
  { "faceconstraints", "min-track-length", FC_CHOICES_TRACKS },
  { "facedetect-track", "detector", FC_CHOICES_TRACKS | FC_CHOICES_PICTURES },
  { "facedetect-track", "detector-model", FC_CHOICES_TRACKS | FC_CHOICES_PICTURES },
  { "facedetect-track", "detect-interval", FC_CHOICES_TRACKS | FC_CHOICES_PICTURES },
  { "facedetect-track", "min-face-size", FC_CHOICES_TRACKS | FC_CHOICES_PICTURES },
  { "facedetect-track", "samples", FC_CHOICES_TRACKS },
  { "facedetect-track", "stereo-layout", FC_CHOICES_TRACKS | FC_CHOICES_PICTURES },
  { "stereofacematch", "max-disparity", FC_CHOICES_TRACKS },
  { "stereofacematch", "max-vertical-offset", FC_CHOICES_TRACKS },
  { "facedetect-track", "threads", FC_CHOICES_RUN | FC_CHOICES_PICTURES },
  { "faceclustersink", "snapshot-interval", FC_CHOICES_RUN },
  { "faceclustersink", "retention", FC_CHOICES_RUN },
  { "faceclustersink", "source-name", FC_CHOICES_RUN | FC_CHOICES_PICTURES },
  { "facetrackoverlay", "draw", FC_CHOICES_PICTURES },
  { "facetrackoverlay", "cover", FC_CHOICES_PICTURES },
  { "facetrackoverlay", "margin", FC_CHOICES_PICTURES },
  { "facetrackoverlay", "hold", FC_CHOICES_PICTURES },
};

#define N_PROPERTIES G_N_ELEMENTS (properties)

static GParamSpec *specs[N_PROPERTIES];
static GValue given[N_PROPERTIES];

static gsize
index_of (const char *name)
{
  gsize index = 0;
  while (index < N_PROPERTIES && !g_str_equal (properties[index].name, name))
    index++;
  return index;
}

/* The caller frees it. */
static char *
allowed_values (GParamSpec *spec)
{
  if (G_IS_PARAM_SPEC_UINT (spec))
    return g_strdup_printf ("a whole number from %u to %u", G_PARAM_SPEC_UINT (spec)->minimum,
        G_PARAM_SPEC_UINT (spec)->maximum);
  if (G_IS_PARAM_SPEC_FLOAT (spec))
    return g_strdup_printf ("a number from %g to %g", G_PARAM_SPEC_FLOAT (spec)->minimum,
        G_PARAM_SPEC_FLOAT (spec)->maximum);
  if (G_IS_PARAM_SPEC_DOUBLE (spec))
    return g_strdup_printf ("a number from %g to %.0f", G_PARAM_SPEC_DOUBLE (spec)->minimum,
        G_PARAM_SPEC_DOUBLE (spec)->maximum);

  GString *text = g_string_new (NULL);
  for (guint i = 0;
       G_IS_PARAM_SPEC_ENUM (spec) && i < G_PARAM_SPEC_ENUM (spec)->enum_class->n_values; i++)
    g_string_append_printf (text, "%s%s", i ? ", " : "one of ",
        G_PARAM_SPEC_ENUM (spec)->enum_class->values[i].value_nick);
  return g_string_free (text, FALSE);
}

static gboolean
parse_value (GValue *value, GParamSpec *spec, const char *text)
{
  guint64 whole;
  double number;

  if (G_VALUE_HOLDS_STRING (value)) {
    g_value_set_string (value, text);
  } else if (G_VALUE_HOLDS_ENUM (value)) {
    g_autofree char *nick = g_ascii_strdown (text, -1);
    const GEnumValue *found = g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (spec)->enum_class, nick);
    if (!found)
      return FALSE;
    g_value_set_enum (value, found->value);
  } else if (G_VALUE_HOLDS_UINT (value)) {
    if (!g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, &whole, NULL))
      return FALSE;
    g_value_set_uint (value, whole);
  } else if (!fc_text_to_number (text, &number) || !gst_value_deserialize (value, text)) {
    return FALSE;
  }
  return !g_param_value_validate (spec, value);
}

static gboolean
on_option (const char *option, const char *text, gpointer data, GError **error)
{
  gsize index = index_of (option + strlen ("--"));

  g_value_unset (&given[index]);
  if (parse_value (g_value_init (&given[index], specs[index]->value_type), specs[index], text))
    return TRUE;
  g_autofree char *allowed = allowed_values (specs[index]);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is \"%s\", but must be %s",
      option, text, allowed);
  return FALSE;
}

static const char *
describe (GParamSpec *spec)
{
  g_autofree char *allowed = allowed_values (spec);
  g_autofree char *standard = gst_value_serialize (g_param_spec_get_default_value (spec));
  g_autofree char *text = *allowed
      ? g_strdup_printf ("%s (%s; default %s)", g_param_spec_get_blurb (spec), allowed, standard)
      : NULL;
  return g_intern_string (text ? text : g_param_spec_get_blurb (spec));
}

const GOptionEntry *
fc_choices_entries (FcChoices groups)
{
  static GOptionEntry entries[N_PROPERTIES + 1];
  gsize count = 0;

  fc_command_start_gstreamer ();
  for (gsize i = 0; i < N_PROPERTIES; i++) {
    g_autoptr (GstElementFactory) factory = gst_element_factory_find (properties[i].element);
    specs[i] = g_object_class_find_property (
        g_type_class_ref (gst_element_factory_get_element_type (factory)), properties[i].name);
    if (properties[i].groups & groups)
      entries[count++] = (GOptionEntry){ properties[i].name, 0, G_OPTION_FLAG_FILENAME,
        G_OPTION_ARG_CALLBACK, on_option, describe (specs[i]), "VALUE" };
  }
  return entries;
}

const GValue *
fc_choices_get (const char *name)
{
  const GValue *value = &given[index_of (name)];
  return G_VALUE_TYPE (value) ? value : NULL;
}

void
fc_choices_apply (GstElement *element)
{
  for (gsize i = 0; i < N_PROPERTIES; i++) {
    /* The command adds the corrections itself, once for all sources. */
    if (G_VALUE_TYPE (&given[i]) && !g_str_equal (properties[i].name, "corrections") &&
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), properties[i].name))
      g_object_set_property (G_OBJECT (element), properties[i].name, &given[i]);
  }
}

void
fc_choices_override (FcSettings *settings)
{
  const GValue *value;

  if ((value = fc_choices_get ("method")))
    settings->cluster.method = g_value_get_enum (value);
  if ((value = fc_choices_get ("people")))
    settings->cluster.people = g_value_get_uint (value);
  if ((value = fc_choices_get ("gap-limit")))
    settings->cluster.gap_limit = g_value_get_float (value);
  if ((value = fc_choices_get ("features")))
    settings->features = g_value_get_enum (value);
  if ((value = fc_choices_get ("links")))
    settings->links = g_value_get_enum (value);
  if ((value = fc_choices_get ("embedder-model"))) {
    g_free (settings->embedder_model);
    settings->embedder_model = g_value_dup_string (value);
  }
  if ((value = fc_choices_get ("device"))) {
    g_free (settings->device);
    settings->device = g_value_dup_string (value);
  }
}

char *
fc_choices_describe_tracks (void)
{
  GString *text = g_string_new (NULL);
  for (gsize i = 0; i < N_PROPERTIES; i++) {
    if ((properties[i].groups & FC_CHOICES_TRACKS) && G_VALUE_TYPE (&given[i]) &&
        !g_param_value_defaults (specs[i], &given[i])) {
      g_autofree char *value = gst_value_serialize (&given[i]);
      g_string_append_printf (text, "%s=%s ", properties[i].name, value);
    }
  }
  return g_string_free (text, FALSE);
}
