/* The choices that users make by name, as GTypes: the one place where they are spelt. */
#pragma once

#include <glib-object.h>

#define FC_TYPE_DETECTOR (fc_detector_kind_get_type ())
#define FC_TYPE_LAYOUT (fc_layout_get_type ())
#define FC_TYPE_VIEW (fc_view_get_type ())
#define FC_TYPE_LINKS (fc_link_choice_get_type ())
#define FC_TYPE_METHOD (fc_method_get_type ())
#define FC_TYPE_FEATURES (fc_features_get_type ())

GType fc_detector_kind_get_type (void);
GType fc_layout_get_type (void);
GType fc_view_get_type (void);
GType fc_link_choice_get_type (void);
GType fc_method_get_type (void);
GType fc_features_get_type (void);

/* Static. */
const char *fc_enum_nick (GType type, int value);

/* @fallback if @nick is NULL or unknown. */
int fc_enum_value (GType type, const char *nick, int fallback);

/* Defines @function, which registers the enumeration @name with the GEnumValues that follow. */
#define FC_DEFINE_ENUM(function, name, ...) \
  GType function (void) \
  { \
    static const GEnumValue values[] = { __VA_ARGS__, { 0, NULL, NULL } }; \
    static gsize type; \
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, g_enum_register_static (name, values)); \
    return type; \
  }
