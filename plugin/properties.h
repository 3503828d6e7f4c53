/* Properties that are plain fields of an element: one line declares each, with no switch. */
#pragma once

#include "elements.h"

/* Installs @spec for the field at @offset of the instance, which is a guint, gboolean, gdouble,
 * gfloat, enumeration or string, as @spec says. The field starts at the default. The object's
 * lock guards it. One that is GST_PARAM_MUTABLE_READY refuses to change while the element runs, so
 * the streaming threads read it without the lock. */
void gst_face_install_property (gpointer klass, gsize offset, GParamSpec *spec);

/* Frees the string fields. Call it when finalising. */
void gst_face_clear_properties (gpointer object);
