page_resources = gnome.compile_resources('page-resources', 'page/page.gresource.xml',
  source_dir: 'page', c_name: 'fc_page', extra_args: '--manual-register')
