# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that each job needs.

# Loaded or started at run time, where the linker does not see them.
runtime_packages=(
  ca-certificates curl fonts-dejavu-core gstreamer1.0-libav gstreamer1.0-plugins-bad
  gstreamer1.0-plugins-base gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly
  gstreamer1.0-tools opencv-data
)
build_packages=(
  g++ gobject-introspection libcsv-dev libexif-dev libgirepository1.0-dev
  libgstreamer-plugins-base1.0-dev libgstreamer1.0-dev libjson-glib-dev liblapacke-dev
  libopenblas-dev libopencv-core-dev libopencv-imgproc-dev libopencv-objdetect-dev
  libpango1.0-dev libsqlite3-dev libturbojpeg0-dev meson ninja-build pkgconf python3-pip
)
demo_packages=(python-matplotlib-data python3-imageio python3-pil)
test_packages=(
  chromium chromium-driver ffmpeg gir1.2-gst-plugins-base-1.0 gir1.2-gst-rtsp-server-1.0 man-db
  parallel python3-gi python3-numpy python3-onnx python3-pytest python3-scipy python3-selenium
)
lint_packages=(clang-format clang-tidy git mypy python3-typeshed shellcheck)
deb_packages=(dpkg-dev)

# From PyPI, since Debian 12 lacks them.
test_wheels=(opentimelineio==0.18.1 otio-cmx3600-adapter==1.0.0)
lint_wheels=(ruff==0.17.5)
