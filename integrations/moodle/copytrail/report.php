<?php
// Sends a user who may see a report to a short-lived address of it.

use plagiarism_copytrail\client;
use plagiarism_copytrail\failure;
use plagiarism_copytrail\result;
use plagiarism_copytrail\submission;

require(__DIR__ . '/../../config.php');

$cmid = required_param('cm', PARAM_INT);
[$course, $cm] = get_course_and_cm_from_cmid($cmid, 'assign');
require_login($course, false, $cm);

$mod = $DB->get_record('plagiarism_copytrail_mods', ['cm' => $cmid], '*', MUST_EXIST);
$wanted = ['id' => required_param('attempt', PARAM_INT), 'assignment' => $cm->instance];
$attempt = $DB->get_record('assign_submission', $wanted, '*', MUST_EXIST);
$result = new result(submission::assignment($cmid), $mod, $attempt);
$back = new moodle_url('/mod/assign/view.php', ['id' => $cmid]);
if (!($role = $result->role()) || !$result->work) {
    throw new moodle_exception('noreport', 'plagiarism_copytrail', $back);
}

\core\session\manager::write_close();
try {
    $user = submission::describe($USER);
    $url = client::configured()->link($cmid, $result->work->firstattempt, $user, $role, current_language());
} catch (failure $failure) {
    throw new moodle_exception('nolink', 'plagiarism_copytrail', $back, s($failure->getMessage()));
}
redirect($url);
