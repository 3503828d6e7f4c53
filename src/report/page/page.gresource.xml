<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/freedesktop/gstreamer/facecluster">
    <file>page.html</file>
    <file>page.css</file>
    <file>model.js</file>
    <file>view.js</file>
  </gresource>
</gresources>
