/* network.h for a build without OpenVINO, in which no network can be acquired. */
#include "vision/network.h"

#include "base/error.h"

FcNetwork *
fc_network_acquire (const FcNetworkParams *params, GError **error)
{
  g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
      "Cannot run %s: this build has no OpenVINO. Use detector=haar and features=gray",
      params->path);
  return NULL;
}

void
fc_network_release (FcNetwork *network)
{
  g_assert_not_reached ();
}

gboolean
fc_network_run (FcNetwork *network, const FcPicture *input, GError **error)
{
  g_assert_not_reached ();
}

const float *
fc_network_output (FcNetwork *network, const char *name, gsize count, GError **error)
{
  g_assert_not_reached ();
}
