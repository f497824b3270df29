<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fieldmark">
    <comment>Fieldmark project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="fieldmark"/>
    <glob pattern="*.fieldmark"/>
  </mime-type>
</mime-info>
