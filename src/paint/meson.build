paint_dependencies = [core, dependency('pangocairo')]
paint = declare_dependency(
  link_with: static_library('fc-paint',
    'canvas.c',
    'censor.c',
    'covers.c',
    'doubt.c',
    'labels.c',
    'lettering.c',
    'mark.c',
    'overlay.c',
    'playback.c',
    'sheet.c',
    dependencies: paint_dependencies, pic: true,
  ),
  dependencies: paint_dependencies,
)
