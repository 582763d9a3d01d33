<?php
// The one task, which does all the talking to the service but for opening a report.

defined('MOODLE_INTERNAL') || die();

$tasks = [
    [
        'classname' => \plagiarism_copytrail\task\synchronise::class,
        'blocking' => 0,
        'minute' => '*',
        'hour' => '*',
        'day' => '*',
        'month' => '*',
        'dayofweek' => '*',
    ],
];
