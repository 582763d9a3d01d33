<?php
// The plug-in's version, and the oldest Moodle that it has been run on.

defined('MOODLE_INTERNAL') || die();

$plugin->component = 'plagiarism_copytrail';
$plugin->version = 2027010200;
$plugin->release = '1.0';
$plugin->requires = 2023100900; // Moodle 4.3.
$plugin->maturity = MATURITY_BETA;
