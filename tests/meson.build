# The C tests. They lie beside models/ in the build tree, as the command does, and so find it.
test_options = {'build_rpath': build_rpath, 'link_language': 'cpp'}
if get_option('b_sanitize') == 'thread'
  test_options += {'sources': files('tsan.c'), 'export_dynamic': true}
endif
# scripts/sanitize runs these under ThreadSanitizer.
threaded = [
  'faceclustersink', 'facedetect-track-flow', 'facetrackoverlay', 'stereofacematch', 'methods',
  'solvers',
]
test_run = {'protocol': 'tap', 'timeout': 600}

element_test_dependencies = [elements, dependency('gstreamer-app-1.0'), dependency('gstreamer-check-1.0')]
element_support = static_library('fc-test-elements', 'elements/run.c', 'elements/scenes.c',
  dependencies: element_test_dependencies)
foreach name : [
  'faceclustersink',
  'faceconstraints',
  'facedetect-track',
  'facedetect-track-flow',
  'facedetect-track-frames',
  'facetrackoverlay',
  'stereofacematch',
  'tracker',
]
  test(name, executable('test-' + name, 'elements' / name + '.c', link_with: element_support,
    dependencies: element_test_dependencies, kwargs: test_options),
    suite: name in threaded ? ['elements', 'threads'] : 'elements', kwargs: test_run)
endforeach

foreach name : ['founding', 'kernels', 'limits', 'linker', 'methods', 'partitions', 'rules', 'solvers']
  test(name, executable('test-' + name, 'unit' / name + '.c', dependencies: core,
    kwargs: test_options), suite: name in threaded ? ['unit', 'threads'] : 'unit', kwargs: test_run)
endforeach

foreach name : ['corrections', 'description', 'faces', 'table']
  target = 'fuzz' / name + '.c'
  test('fuzz-' + name, executable('test-fuzz-' + name, target, 'fuzz/mutate.c', dependencies: core,
    kwargs: test_options), suite: 'fuzz', kwargs: test_run)
  if cc.get_id() == 'clang'
    executable('libfuzzer-' + name, target, 'fuzz/libfuzzer.c', dependencies: core,
      link_args: '-fsanitize=fuzzer', build_by_default: false, kwargs: test_options)
  endif
endforeach
