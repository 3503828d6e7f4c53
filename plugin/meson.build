element_dependencies = [core, paint, public, analytics]
element_library = static_library('fc-elements',
  'clocks.c',
  'decals.c',
  'elements.c',
  'extent.c',
  'frames.c',
  'gstfaceclustersink.c',
  'gstfaceconstraints.c',
  'gstfacedetecttrack.c',
  'gstfacetrackoverlay.c',
  'gststereofacematch.c',
  'messages.c',
  'pacer.c',
  'pairing.c',
  'plugin.c',
  'properties.c',
  'regions.c',
  'relay.c',
  'timeline.c',
  dependencies: element_dependencies, pic: true,
)
# The command and the tests have the elements built in.
elements = declare_dependency(link_with: element_library, dependencies: element_dependencies,
  include_directories: '.')

plugin = shared_module('gstfacecluster', link_whole: element_library,
  dependencies: element_dependencies, link_language: 'cpp', override_options: 'b_lundef=true',
  build_rpath: build_rpath, install_rpath: private_rpath,
  install: true, install_dir: get_option('libdir') / 'gstreamer-1.0')
