/* OpenVINO's C API, loaded when the first network is needed. Linking it would let the libraries of
 * the application bind into it; see openvino.c. */
#pragma once

#include <glib.h>
#include <openvino/c/openvino.h>

/* clang-format off */
#define FC_OPENVINO_FUNCTIONS(X) \
  X (available_devices_free) \
  X (compiled_model_create_infer_request) \
  X (compiled_model_free) \
  X (core_compile_model) \
  X (core_create) \
  X (core_get_available_devices) \
  X (core_read_model) \
  X (dimension_is_dynamic) \
  X (free) \
  X (get_error_info) \
  X (get_last_err_msg) \
  X (infer_request_free) \
  X (infer_request_get_output_tensor) \
  X (infer_request_get_tensor) \
  X (infer_request_infer) \
  X (infer_request_set_input_tensor) \
  X (layout_create) \
  X (layout_free) \
  X (model_const_input) \
  X (model_free) \
  X (model_reshape_single_input) \
  X (output_const_port_free) \
  X (partial_shape_free) \
  X (partial_shape_to_string) \
  X (port_get_partial_shape) \
  X (preprocess_input_info_free) \
  X (preprocess_input_info_get_model_info) \
  X (preprocess_input_info_get_preprocess_steps) \
  X (preprocess_input_info_get_tensor_info) \
  X (preprocess_input_model_info_free) \
  X (preprocess_input_model_info_set_layout) \
  X (preprocess_input_tensor_info_free) \
  X (preprocess_input_tensor_info_set_element_type) \
  X (preprocess_input_tensor_info_set_layout) \
  X (preprocess_prepostprocessor_build) \
  X (preprocess_prepostprocessor_create) \
  X (preprocess_prepostprocessor_free) \
  X (preprocess_prepostprocessor_get_input_info) \
  X (preprocess_preprocess_steps_free) \
  X (preprocess_preprocess_steps_mean) \
  X (preprocess_preprocess_steps_reverse_channels) \
  X (preprocess_preprocess_steps_scale) \
  X (tensor_create) \
  X (tensor_data) \
  X (tensor_free) \
  X (tensor_get_element_type) \
  X (tensor_get_size)
/* clang-format on */

typedef struct {
#define FC_OPENVINO_POINTER(name) __typeof__ (ov_##name) *(name);
  FC_OPENVINO_FUNCTIONS (FC_OPENVINO_POINTER)
} FcOpenVino;

/* fc_ov.name is ov_name, once fc_openvino_load() has succeeded. */
extern FcOpenVino fc_ov;

/* One thread at a time may call it. The libraries are never unloaded. */
gboolean fc_openvino_load (GError **error);
