<?php
// Without this cookie, every page asks Adminer's home site for the latest version.
$_COOKIE['adminer_version'] = '0';
