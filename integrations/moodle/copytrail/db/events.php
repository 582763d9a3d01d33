<?php
// Submissions are not observed, so that nothing here can fail while a student hands in. The task finds them.

defined('MOODLE_INTERNAL') || die();

$observers = [
    ['eventname' => \core\event\user_deleted::class, 'callback' => '\plagiarism_copytrail\erasures::user_deleted'],
];
