public_headers = files('gstfacemeta.h')
public_sources = files('gstfaceboxesmeta.c', 'gstfacetrack.c', 'gstfacetracksmeta.c')

public_library = shared_library('gstfacecluster-1.0', public_sources,
  include_directories: includes, dependencies: [glib, gst], link_with: track_data,
  version: '0.1.0', install: true)
public = declare_dependency(link_with: public_library, include_directories: includes,
  dependencies: gst)

install_headers(public_headers, subdir: 'gstreamer-1.0/gst/facecluster')
import('pkgconfig').generate(public_library,
  name: 'gstreamer-facecluster-1.0', description: 'Face boxes and tracks as GStreamer metas',
  subdirs: 'gstreamer-1.0', requires: 'gstreamer-1.0')

if find_program('g-ir-scanner', required: get_option('introspection')).found() \
    and get_option('b_sanitize') == 'none'
  gnome.generate_gir(public_library, sources: public_headers + public_sources,
    namespace: 'GstFacecluster', nsversion: '1.0', identifier_prefix: 'Gst', symbol_prefix: 'gst',
    includes: 'Gst-1.0', header: 'gst/facecluster/gstfacemeta.h',
    export_packages: 'gstreamer-facecluster-1.0', extra_args: '--quiet', install: true)
endif
