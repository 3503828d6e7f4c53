command_sources = files(
  'add.c',
  'choices.c',
  'command.c',
  'confusion.c',
  'evaluate.c',
  'find.c',
  'inputs.c',
  'labels.c',
  'lookup.c',
  'main.c',
  'people.c',
  'progress.c',
  'reading.c',
  'recluster.c',
  'summary.c',
)
tmp_args = []
foreach f : run_command('sh', '-c', 'ls render*.c models*.c 2>/dev/null', check: false).stdout().split()
  command_sources += files(f)
endforeach
if fs.exists('render.c')
  tmp_args += '-DHAVE_RENDER'
endif
if fs.exists('models.c')
  tmp_args += '-DHAVE_MODELS'
endif

command = executable('facecluster', command_sources, c_args: tmp_args,
  dependencies: [elements, dependency('gstreamer-audio-1.0'), dependency('libexif')], link_language: 'cpp',
  build_rpath: build_rpath, install_rpath: private_rpath, install: true)
