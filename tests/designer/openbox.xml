<?xml version="1.0" encoding="UTF-8"?>
<!-- With no bindings the window manager grabs nothing, so it cannot hold a click back until after the next keys. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <mouse/>
</openbox_config>
