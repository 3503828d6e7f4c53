project('gst-facecluster', 'c', 'cpp',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: [
    'prefix=/usr', # GStreamer, Python and the linker do not all look in /usr/local
    'c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'debug=true', 'warning_level=2',
  ],
)

cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
gnome = import('gnome')

add_project_arguments('-D_GNU_SOURCE', '-fvisibility=hidden', '-fno-math-errno',
  '-Wno-unused-parameter', '-Wshadow', language: ['c', 'cpp'])
add_project_arguments('-Wmissing-prototypes', language: 'c')

gst_version = '>= 1.20'
glib = [dependency('glib-2.0', version: '>= 2.68'), dependency('gio-2.0'), cc.find_library('m')]
gst = [
  dependency('gstreamer-1.0', version: gst_version),
  dependency('gstreamer-base-1.0', version: gst_version),
  dependency('gstreamer-video-1.0', version: gst_version),
]
analytics = dependency('gstreamer-analytics-1.0', required: false)

# Debian keeps opencv4.pc in the package that pulls in every module; we need three.
opencv = [declare_dependency(
  include_directories: include_directories(get_option('opencv_include_dir'), is_system: true))]
foreach module : ['core', 'imgproc', 'objdetect']
  opencv += cxx.find_library('opencv_' + module)
endforeach

private_libdir = get_option('prefix') / get_option('libdir') / 'facecluster'
private_rpath = get_option('prefix') / get_option('libdir')
build_rpath = ''
openvino = dependency('', required: false)
if get_option('openvino').allowed()
  wheel = get_option('openvino_dir')
  system_openvino = dependency('openvino', required: get_option('openvino').enabled() and wheel == '')
  # Only its headers are used to build: src/vision/openvino.c loads the library by its soname.
  if system_openvino.found()
    openvino = system_openvino.partial_dependency(compile_args: true, includes: true)
    openvino_libdir = system_openvino.get_variable('libdir')
    private_rpath += ':' + openvino_libdir
  elif wheel != ''
    # Ours stays out of the linker's search path.
    openvino = declare_dependency(compile_args: ['-isystem', wheel / 'include'])
    openvino_libdir = wheel / 'libs'
    private_rpath = private_libdir + ':' + private_rpath

    # The wheel also has readers for the formats of other frameworks, which we never load.
    unused = run_command('find', wheel / 'libs', '(', '-name', '*_frontend.so*',
      '!', '-name', '*_ir_*', '!', '-name', '*_onnx_*', '-o', '-name', '*_proxy.so*',
      '-o', '-name', '*.pc', ')', '-printf', '%P ', check: true).stdout().split()
    install_subdir(wheel / 'libs', install_dir: private_libdir, strip_directory: true,
      exclude_files: unused)
  endif
endif

config = configuration_data()
config.set_quoted('PACKAGE', meson.project_name())
config.set_quoted('FC_VERSION', meson.project_version())
config.set_quoted('FC_CASCADE_DIR', get_option('cascade_dir'))
config.set_quoted('FC_SYSTEM_MODEL_DIR',
  get_option('prefix') / get_option('datadir') / 'facecluster' / 'models')
config.set10('FC_HAVE_OPENVINO', openvino.found())
if openvino.found()
  build_rpath = openvino_libdir
  config.set_quoted('FC_OPENVINO_LIBRARY', run_command('sh', '-c',
    'cd "$1" && ls libopenvino_c.so.[0-9][0-9][0-9][0-9]', 'sh', openvino_libdir,
    check: true).stdout().split()[-1])
endif
config.set10('FC_HAVE_ANALYTICS', analytics.found())
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src')

subdir('src')
subdir('gst/facecluster')
subdir('plugin')
subdir('examples')
subdir('tools')
subdir('tools/data')

if get_option('tests').allowed()
  subdir('tests')
  subdir('bench')
  if analytics.found()
    test('analytics',
      executable('test-analytics', 'tests/analytics.c', dependencies: [gst, public, analytics]),
      protocol: 'tap', depends: plugin,
      env: {'GST_PLUGIN_PATH': meson.project_build_root() / 'plugin'})
  endif
endif
