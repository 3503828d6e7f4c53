if not is_variable('paint')
  paint_files = []
  foreach f : ['canvas', 'censor', 'covers', 'labels', 'lettering', 'mark', 'overlay', 'playback', 'sheet']
    paint_files += '../src/paint/' + f + '.c'
  endforeach
  paint = declare_dependency(link_with: static_library('fc-paint', paint_files, pic: true,
    dependencies: [core, dependency('pangocairo')]), dependencies: dependency('pangocairo'))
endif
element_dependencies = [core, paint, public, analytics, dependency('gstreamer-audio-1.0')]
element_library = static_library('fc-elements',
  'clocks.c',
  'decals.c',
  'elements.c',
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
