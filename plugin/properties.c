#include "properties.h"

/* A property's id is its field's offset. */
static gpointer
field_at (GObject *object, guint id)
{
  return G_STRUCT_MEMBER_P (object, id);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gpointer field = field_at (object, id);

  GST_OBJECT_LOCK (object);
  if ((spec->flags & GST_PARAM_MUTABLE_READY) &&
      MAX (GST_STATE (object), GST_STATE_NEXT (object)) > GST_STATE_READY) {
    g_warning ("%s: \"%s\" can be changed only in the NULL or READY state",
        GST_OBJECT_NAME (object), spec->name);
  } else if (G_VALUE_HOLDS_STRING (value)) {
    g_free (*(char **) field);
    *(char **) field = g_value_dup_string (value);
  } else if (G_VALUE_HOLDS_DOUBLE (value)) {
    *(double *) field = g_value_get_double (value);
  } else if (G_VALUE_HOLDS_FLOAT (value)) {
    *(float *) field = g_value_get_float (value);
  } else if (G_VALUE_HOLDS_UINT (value)) {
    *(guint *) field = g_value_get_uint (value);
  } else {
    *(int *) field =
        G_VALUE_HOLDS_ENUM (value) ? g_value_get_enum (value) : g_value_get_boolean (value);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gpointer field = field_at (object, id);

  GST_OBJECT_LOCK (object);
  if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, *(char **) field);
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, *(double *) field);
  else if (G_VALUE_HOLDS_FLOAT (value))
    g_value_set_float (value, *(float *) field);
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, *(guint *) field);
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, *(int *) field);
  else
    g_value_set_boolean (value, *(gboolean *) field);
  GST_OBJECT_UNLOCK (object);
}

void
gst_face_install_property (gpointer klass, gsize offset, GParamSpec *spec)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  spec->flags |= G_PARAM_CONSTRUCT;
  g_object_class_install_property (klass, offset, spec);
}

void
gst_face_clear_properties (gpointer object)
{
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &count);

  for (guint i = 0; i < count; i++)
    if (specs[i]->owner_type == G_OBJECT_TYPE (object) && specs[i]->value_type == G_TYPE_STRING)
      g_clear_pointer ((char **) field_at (object, specs[i]->param_id), g_free);
}
