executable('day-feed', 'day-feed.c', dependencies: core, build_rpath: build_rpath)
