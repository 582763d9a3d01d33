<?php
// What Moodle calls: an assignment's two boxes, the notice for students, and the result beside a submission.

use plagiarism_copytrail\result;
use plagiarism_copytrail\submission;

defined('MOODLE_INTERNAL') || die();

global $CFG;
require_once($CFG->dirroot . '/plagiarism/lib.php');

class plagiarism_plugin_copytrail extends plagiarism_plugin {
    /** Moodle asks for each file and each text. They are checked as one work, so only the first gets the result. */
    public function get_links($linkarray) {
        global $DB;
        static $assignments = [];
        $cmid = (int) ($linkarray['cmid'] ?? 0);
        if (!$mod = $DB->get_record('plagiarism_copytrail_mods', ['cm' => $cmid])) {
            return '';
        }
        $assign = $assignments[$cmid] ??= submission::assignment($cmid);
        $file = $linkarray['file'] ?? null;
        $attempts = $file ? $this->attempts_with_file($file) : $this->attempts_with_text($assign, $linkarray);
        $html = '';
        foreach ($attempts as $attempt) {
            $first = (new submission($assign, $attempt))->files()[0] ?? null;
            if ($first?->get_id() == $file?->get_id() && ($shown = (new result($assign, $mod, $attempt))->html())) {
                $html .= count($attempts) > 1 && $attempt->groupid ? s(groups_get_group_name($attempt->groupid)) : '';
                $html .= $shown;
            }
        }
        return $html;
    }

    public function print_disclosure($cmid) {
        global $DB, $OUTPUT;
        if (!$DB->record_exists('plagiarism_copytrail_mods', ['cm' => $cmid, 'enabled' => 1])) {
            return '';
        }
        return $OUTPUT->box(get_string('disclosure', 'plagiarism_copytrail'), 'generalbox');
    }

    private function attempts_with_file(stored_file $file): array {
        global $DB;
        $issubmitted = $file->get_component() === 'assignsubmission_file';
        return $issubmitted ? $DB->get_records('assign_submission', ['id' => $file->get_itemid()]) : [];
    }

    /** Moodle does not say which group's a text is, so two groups with the very same text get both results, by name. */
    private function attempts_with_text(assign $assign, array $linkarray): array {
        global $DB;
        $sql = "SELECT s.*, t.onlinetext FROM {assign_submission} s
                  JOIN {assignsubmission_onlinetext} t ON t.submission = s.id
                 WHERE s.assignment = ? AND s.userid = ? ORDER BY s.attemptnumber";
        $latest = [];
        $userid = (int) ($linkarray['userid'] ?? 0);
        foreach ($DB->get_records_sql($sql, [$assign->get_instance()->id, $userid]) as $attempt) {
            if (trim((string) $attempt->onlinetext) === trim($linkarray['content'] ?? '')) {
                $latest[$attempt->groupid] = $attempt;
            }
        }
        return $latest;
    }
}

function plagiarism_copytrail_coursemodule_standard_elements($formwrapper, $form) {
    global $CFG, $DB;
    $isoffered = !empty($CFG->enableplagiarism) && get_config('plagiarism_copytrail', 'enabled');
    if (!$isoffered || ($formwrapper->get_current()->modulename ?? '') !== 'assign') {
        return;
    }
    $mod = $DB->get_record('plagiarism_copytrail_mods', ['cm' => $formwrapper->get_coursemodule()->id ?? 0]);
    $form->addElement('header', 'copytrail', get_string('pluginname', 'plagiarism_copytrail'));
    foreach (['enabled', 'showstudents'] as $name) {
        $form->addElement('advcheckbox', "copytrail_$name", get_string("mod_$name", 'plagiarism_copytrail'));
        $form->addHelpButton("copytrail_$name", "mod_$name", 'plagiarism_copytrail');
        $form->setDefault("copytrail_$name", $mod->$name ?? 0);
    }
    $form->hideIf('copytrail_showstudents', 'copytrail_enabled');
}

function plagiarism_copytrail_coursemodule_edit_post_actions($data, $course) {
    global $DB;
    if (isset($data->copytrail_enabled) && $data->modulename === 'assign') {
        $row = [
            'cm' => $data->coursemodule,
            'enabled' => $data->copytrail_enabled,
            'showstudents' => $data->copytrail_showstudents ?? 0,
        ];
        if ($id = $DB->get_field('plagiarism_copytrail_mods', 'id', ['cm' => $data->coursemodule])) {
            $DB->update_record('plagiarism_copytrail_mods', ['id' => $id] + $row);
        } else if ($data->copytrail_enabled) {
            $DB->insert_record('plagiarism_copytrail_mods', $row);
        }
    }
    return $data;
}
