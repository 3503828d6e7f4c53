executable('list-faces', 'list-faces.c', dependencies: public)
