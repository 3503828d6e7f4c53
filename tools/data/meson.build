install_data('facecluster.bash', rename: 'facecluster',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')

if meson.can_run_host_binaries() and get_option('b_sanitize') == 'none'
  custom_target('manual', output: 'facecluster.1', capture: true,
    command: [find_program('python3'), files('make_manual.py'), command, files('facecluster.1.in')],
    install: true, install_dir: get_option('mandir') / 'man1')
endif
