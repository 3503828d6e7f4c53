executable('day-feed', 'day-feed.c', dependencies: core, build_rpath: build_rpath)
executable('cluster-file', 'cluster-file.c', dependencies: core, build_rpath: build_rpath)
