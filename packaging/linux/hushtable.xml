<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-hushtable-workspace">
    <comment>Hushtable workspace</comment>
    <icon name="hushtable"/>
    <glob pattern="*.hushtable"/>
  </mime-type>
</mime-info>
