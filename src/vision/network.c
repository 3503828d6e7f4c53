#include "vision/network.h"

#include "base/courtesy.h"
#include "base/error.h"
#include "base/parallel.h"
#include "vision/kernels.h"
#include "vision/openvino.h"

#include <glib/gstdio.h>

/* A pipeline uses four, and there may be a pipeline for each core. Each takes about 7 MB. */
#define IDLE_NETWORKS_PER_CORE 6

struct FcNetwork {
  char *key; /* all that went into compiling it */
  char *path;
  ov_compiled_model_t *compiled;
  ov_infer_request_t *request;
  ov_tensor_t *input;
  GHashTable *outputs;     /* by name, ov_tensor_t, while the input's size stays */
  int width_px, height_px; /* of the input */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ov_model_t, fc_ov.model_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ov_output_const_port_t, fc_ov.output_const_port_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (
    ov_preprocess_prepostprocessor_t, fc_ov.preprocess_prepostprocessor_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ov_preprocess_input_info_t, fc_ov.preprocess_input_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (
    ov_preprocess_input_tensor_info_t, fc_ov.preprocess_input_tensor_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (
    ov_preprocess_input_model_info_t, fc_ov.preprocess_input_model_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (
    ov_preprocess_preprocess_steps_t, fc_ov.preprocess_preprocess_steps_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ov_layout_t, fc_ov.layout_free)

static GMutex lock; /* guards the two below, which last as long as the process */
static ov_core_t *core;
static GQueue idle_networks;

/* OpenVINO's message is a trail of source lines; the cause is on the last. */
static gboolean
check (ov_status_e status, const char *path, GError **error)
{
  if (status == OK)
    return TRUE;
  const char *message = fc_ov.get_last_err_msg ();
  g_autofree char *trail =
      g_strstrip (g_strdup (message ? message : fc_ov.get_error_info (status)));
  const char *cause = strrchr (trail, '\n');
  fc_ov.free (message);
  return fc_fail (
      error, FC_ERROR_MODEL, "Cannot use the model %s: %s", path, cause ? cause + 1 : trail);
}

static gboolean
check_device (const char *device, GError **error)
{
  /* Listing loads every device's plugin, which the usual case need not wait for. The virtual
   * devices (AUTO, HETERO:...) are not listed, and report their own errors. */
  if (g_str_equal (device, FC_DEFAULT_DEVICE) || g_str_equal (device, "AUTO") ||
      strchr (device, ':'))
    return TRUE;

  ov_available_devices_t available = { 0 };
  g_autoptr (GString) names = g_string_new (NULL);
  gboolean found = FALSE;
  if (fc_ov.core_get_available_devices (core, &available) == OK) {
    for (gsize i = 0; i < available.size; i++) {
      found |= g_str_has_prefix (available.devices[i], device);
      g_string_append_printf (names, " %s", available.devices[i]);
    }
    fc_ov.available_devices_free (&available);
  }
  return found ||
      fc_fail (
          error, FC_ERROR_MODEL, "There is no device \"%s\"; OpenVINO has:%s", device, names->str);
}

static gboolean
check_input_shape (const ov_model_t *model, const FcNetworkParams *params, GError **error)
{
  g_autoptr (ov_output_const_port_t) port = NULL;
  ov_partial_shape_t shape;
  const gint64 wanted[] = { 1, 3, params->height_px, params->width_px };

  if (!check (fc_ov.model_const_input (model, &port), params->path, error) ||
      !check (fc_ov.port_get_partial_shape (port, &shape), params->path, error))
    return FALSE;
  gboolean fits = shape.rank.min == 4 && shape.rank.max == 4;
  for (int i = 1; fits && i < (params->resizable ? 2 : 4); i++)
    fits = fc_ov.dimension_is_dynamic (shape.dims[i]) || shape.dims[i].min == wanted[i];
  if (!fits) {
    const char *found = fc_ov.partial_shape_to_string (shape);
    g_autofree char *side =
        params->resizable ? g_strdup ("?") : g_strdup_printf ("%d", params->width_px);
    g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
        "The input of the model %s has the shape %s, not {1,3,%s,%s}", params->path, found, side,
        side);
    fc_ov.free (found);
  }
  fc_ov.partial_shape_free (&shape);
  return fits;
}

/* Makes the model take the channels interleaved, as our pictures have them and as OpenVINO works.
 * It takes floats: given bytes, OpenVINO would part the channels and interleave them again. */
static ov_status_e
adapt_input (const ov_model_t *model, const FcNetworkParams *params, ov_model_t **adapted)
{
  g_autoptr (ov_preprocess_prepostprocessor_t) builder = NULL;
  g_autoptr (ov_preprocess_input_info_t) input = NULL;
  g_autoptr (ov_preprocess_input_tensor_info_t) ours = NULL;
  g_autoptr (ov_preprocess_input_model_info_t) theirs = NULL;
  g_autoptr (ov_preprocess_preprocess_steps_t) steps = NULL;
  g_autoptr (ov_layout_t) interleaved = NULL;
  g_autoptr (ov_layout_t) planar = NULL;
  gint64 width = params->width_px ? params->width_px : -1;
  gint64 height = params->height_px ? params->height_px : -1;
  ov_dimension_t dims[] = { { 1, 1 }, { 3, 3 }, { height, height }, { width, width } };

  gboolean failed =
      fc_ov.model_reshape_single_input (model, (ov_partial_shape_t){ { 4, 4 }, dims }) ||
      fc_ov.layout_create ("NHWC", &interleaved) || fc_ov.layout_create ("NCHW", &planar) ||
      fc_ov.preprocess_prepostprocessor_create (model, &builder) ||
      fc_ov.preprocess_prepostprocessor_get_input_info (builder, &input) ||
      fc_ov.preprocess_input_info_get_tensor_info (input, &ours) ||
      fc_ov.preprocess_input_tensor_info_set_element_type (ours, F32) ||
      fc_ov.preprocess_input_tensor_info_set_layout (ours, interleaved) ||
      fc_ov.preprocess_input_info_get_model_info (input, &theirs) ||
      fc_ov.preprocess_input_model_info_set_layout (theirs, planar) ||
      fc_ov.preprocess_input_info_get_preprocess_steps (input, &steps) ||
      (params->wants_rgb && fc_ov.preprocess_preprocess_steps_reverse_channels (steps)) ||
      (params->mean != 0 && fc_ov.preprocess_preprocess_steps_mean (steps, params->mean)) ||
      (params->scale != 0 && fc_ov.preprocess_preprocess_steps_scale (steps, params->scale));
  return failed ? GENERAL_ERROR : fc_ov.preprocess_prepostprocessor_build (builder, adapted);
}

static ov_status_e
compile (const ov_model_t *model, const FcNetworkParams *params, ov_compiled_model_t **compiled)
{
  g_autofree char *cache =
      g_build_filename (g_get_user_cache_dir (), "facecluster", "compiled", NULL);
  g_autofree char *threads = g_strdup_printf ("%u", MAX (params->threads, 1));
  gboolean can_cache = g_mkdir_with_parents (cache, 0700) == 0 && g_access (cache, W_OK) == 0;
  gsize n_words = g_str_equal (params->device, "CPU") ? 6 : 2; /* other devices refuse the rest */

  return fc_ov.core_compile_model (core, model, params->device, n_words, compiled, "CACHE_DIR",
      can_cache ? cache : "", "INFERENCE_NUM_THREADS", threads, "ENABLE_CPU_PINNING", "NO");
}

static void
network_free (FcNetwork *network)
{
  g_hash_table_unref (network->outputs);
  g_clear_pointer (&network->input, fc_ov.tensor_free);
  g_clear_pointer (&network->request, fc_ov.infer_request_free);
  g_clear_pointer (&network->compiled, fc_ov.compiled_model_free);
  g_free (network->path);
  g_free (network->key);
  g_free (network);
}

static gboolean
load (FcNetwork *network, const FcNetworkParams *params, GError **error)
{
  g_autoptr (ov_model_t) model = NULL;
  g_autoptr (ov_model_t) adapted = NULL;
  const char *path = params->path;

  return check_device (params->device, error) &&
      check (fc_ov.core_read_model (core, path, NULL, &model), path, error) &&
      check_input_shape (model, params, error) &&
      check (adapt_input (model, params, &adapted), path, error) &&
      check (compile (adapted, params, &network->compiled), path, error) &&
      check (fc_ov.compiled_model_create_infer_request (network->compiled, &network->request), path,
          error);
}

static gint
compare_key (gconstpointer network, gconstpointer key)
{
  return strcmp (((const FcNetwork *) network)->key, key);
}

FcNetwork *
fc_network_acquire (const FcNetworkParams *params, GError **error)
{
  GStatBuf file = { 0 };
  g_stat (params->path, &file); /* a file that is replaced is another network */
  g_autofree char *key =
      g_strdup_printf ("%s %ld %ld.%ld %s %u %dx%d %d %a %a", params->path, (long) file.st_size,
          (long) file.st_mtim.tv_sec, file.st_mtim.tv_nsec, params->device, params->threads,
          params->width_px, params->height_px, params->wants_rgb, params->mean, params->scale);

  g_mutex_lock (&lock);
  GList *idle = g_queue_find_custom (&idle_networks, key, compare_key);
  FcNetwork *network = idle ? idle->data : NULL;
  if (idle)
    g_queue_delete_link (&idle_networks, idle);
  gboolean has_core =
      core || (fc_openvino_load (error) && check (fc_ov.core_create (&core), params->path, error));
  g_mutex_unlock (&lock);
  if (network || !has_core)
    return network;

  network = g_new0 (FcNetwork, 1);
  network->key = g_steal_pointer (&key);
  network->path = g_strdup (params->path);
  network->outputs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) fc_ov.tensor_free);
  if (!load (network, params, error))
    g_clear_pointer (&network, network_free);
  return network;
}

void
fc_network_release (FcNetwork *network)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_queue_push_head (&idle_networks, network);
  if (idle_networks.length > IDLE_NETWORKS_PER_CORE * fc_core_count ())
    network_free (g_queue_pop_tail (&idle_networks));
}

static ov_status_e
resize_input (FcNetwork *network, int width_px, int height_px)
{
  int64_t dims[] = { 1, height_px, width_px, 3 };

  g_hash_table_remove_all (network->outputs);
  g_clear_pointer (&network->input, fc_ov.tensor_free);
  ov_status_e status = fc_ov.tensor_create (F32, (ov_shape_t){ 4, dims }, &network->input);
  if (status == OK)
    status = fc_ov.infer_request_set_input_tensor (network->request, network->input);
  network->width_px = status == OK ? width_px : 0;
  network->height_px = height_px;
  return status;
}

gboolean
fc_network_run (FcNetwork *network, const FcPicture *input, GError **error)
{
  gboolean fits = input->width == network->width_px && input->height == network->height_px;
  ov_status_e status = fits ? OK : resize_input (network, input->width, input->height);
  void *values = NULL;

  fc_courtesy_give_way ();
  if (status == OK)
    status = fc_ov.tensor_data (network->input, &values);
  if (status == OK) {
    fc_kernels ()->to_floats (values, input->pixels, fc_picture_bytes (input));
    status = fc_ov.infer_request_infer (network->request);
  }
  fc_courtesy_give_way ();
  return check (status, network->path, error);
}

/* A handle: the request owns the memory. Looking one up takes as long as a layer. */
static ov_tensor_t *
find_output (FcNetwork *network, const char *name, GError **error)
{
  ov_tensor_t *tensor = g_hash_table_lookup (network->outputs, name ? name : "");

  if (!tensor &&
      check (name ? fc_ov.infer_request_get_tensor (network->request, name, &tensor)
                  : fc_ov.infer_request_get_output_tensor (network->request, &tensor),
          network->path, error))
    g_hash_table_insert (network->outputs, g_strdup (name ? name : ""), tensor);
  return tensor;
}

const float *
fc_network_output (FcNetwork *network, const char *name, gsize count, GError **error)
{
  const ov_tensor_t *tensor = find_output (network, name, error);
  ov_element_type_e type = DYNAMIC;
  size_t size = 0;
  void *data = NULL;

  if (!tensor)
    return NULL;
  if (fc_ov.tensor_get_size (tensor, &size) || fc_ov.tensor_get_element_type (tensor, &type) ||
      fc_ov.tensor_data (tensor, &data) || type != F32 || size != count) {
    g_set_error (error, FC_ERROR, FC_ERROR_MODEL,
        "The output of the model %s has the wrong shape or type: %zu values, where %zu floats are "
        "expected",
        network->path, size, count);
    return NULL;
  }
  return data;
}
