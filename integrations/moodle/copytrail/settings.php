<?php
// The site's settings, with a test of the connection and of all else that must be right.

use plagiarism_copytrail\client;
use plagiarism_copytrail\failure;
use plagiarism_copytrail\settings_form;

require(__DIR__ . '/../../config.php');
require_once($CFG->libdir . '/adminlib.php');

admin_externalpage_setup('plagiarismcopytrail');

$form = new settings_form();
if ($data = $form->get_data()) {
    foreach (array_keys(settings_form::FIELDS) as $name) {
        set_config($name, $data->$name, 'plagiarism_copytrail');
    }
    unset_config('since', 'plagiarism_copytrail'); // It may be another service now, with another clock.
    core_plugin_manager::reset_caches();
    redirect($PAGE->url);
}
$config = get_config('plagiarism_copytrail');
$form->set_data($config);

$say = function (string $key, $value, string $kind) use ($OUTPUT) {
    echo $OUTPUT->notification(get_string($key, 'plagiarism_copytrail', $value), $kind, false);
};
echo $OUTPUT->header(), $OUTPUT->heading(get_string('pluginname', 'plagiarism_copytrail'));
if (!empty($config->url)) {
    $parts = parse_url($config->url);
    if ((new \core\files\curl_security_helper())->url_is_blocked($config->url)) {
        $say('blocked', [
            'host' => s($parts['host']),
            'port' => $parts['port'] ?? (strtolower($parts['scheme']) === 'https' ? 443 : 80),
            'link' => (new moodle_url('/admin/settings.php', ['section' => 'httpsecurity']))->out(),
        ], 'error');
    } else {
        try {
            $say('connected', s(client::configured()->test()['name']), 'success');
        } catch (failure $failure) {
            $say($failure->status === 401 ? 'badtoken' : 'notconnected', s($failure->getMessage()), 'error');
        }
    }
    if (($config->lastrun ?? 0) < time() - 15 * MINSECS) {
        $say('nocron', null, 'warning');
    }
    if ($waiting = $DB->count_records('plagiarism_copytrail_works', ['state' => 'unsent'])) {
        $say('retrying', $waiting, 'warning');
    }
}
$form->display();
echo $OUTPUT->footer();
