<?php

namespace plagiarism_copytrail\task;

use plagiarism_copytrail\client;
use plagiarism_copytrail\erasures;
use plagiarism_copytrail\failure;
use plagiarism_copytrail\submission;

/**
 * Brings the service into line with Moodle, and fetches the results.
 *
 * There is no queue that could get stuck. Each run compares Moodle's tables with what was sent, and each item
 * fails alone.
 */
class synchronise extends \core\task\scheduled_task {
    private const WORKS = 'plagiarism_copytrail_works', MODS = 'plagiarism_copytrail_mods';
    /** Seconds. The rest waits for the next run, so that the results of the first are not held up. */
    private const SENDING_TIME = 120;
    private const LONGEST_PAUSE = HOURSECS;

    private client $client;

    public function get_name(): string {
        return get_string('synchronise', 'plagiarism_copytrail');
    }

    /** It never throws, since Moodle would then pause the task for up to a day. */
    public function execute(): void {
        if (!get_config('plagiarism_copytrail', 'token')) {
            return;
        }
        $this->client = client::configured();
        $problem = $this->alone('the connection', fn() => $this->find_lost($this->client->test()['serial']));
        set_config('problem', $problem ? $problem->getMessage() : '', 'plagiarism_copytrail');
        set_config('lastrun', time(), 'plagiarism_copytrail');
        if ($problem) {
            return;
        }
        $this->erase();
        if (get_config('core', 'enableplagiarism') && get_config('plagiarism_copytrail', 'enabled')) {
            $this->send_submissions($this->send_assignments());
        }
        $this->alone('the results', fn() => $this->fetch_results());
    }

    /**
     * A service that was restored from a backup lacks what was sent since, or has earlier files in its place. Those
     * submissions lose their results and are sent again, unless somebody has had them erased.
     */
    private function find_lost(int $serial): void {
        global $DB;
        if (!$lost = $DB->get_fieldset_select(self::WORKS, 'id', "serial > ? AND state <> 'erased'", [$serial])) {
            return;
        }
        $DB->set_field_select(self::MODS, 'fingerprint', 'outdated', 'fingerprint IS NOT NULL');
        unset_config('since', 'plagiarism_copytrail');
        $unsent = ['attempt' => 0, 'serial' => 0] + self::result(['state' => 'unsent', 'problems' => []]);
        foreach ($lost as $id) {
            $DB->update_record(self::WORKS, ['id' => $id] + $unsent);
        }
    }

    private function erase(): void {
        global $DB;
        foreach ($DB->get_records('plagiarism_copytrail_erase', null, 'id') as $request) {
            $this->alone("erasure $request->id", fn() => erasures::carry_out($this->client, $request));
        }
        $deleted = 'NOT EXISTS (SELECT 1 FROM {course_modules} c WHERE c.id = cm)';
        foreach ($DB->get_fieldset_select(self::MODS, 'cm', $deleted) as $cm) {
            $this->alone("assignment $cm", function () use ($DB, $cm) {
                if (!get_config('plagiarism_copytrail', 'keepdeleted')) {
                    $this->client->delete_assignment($cm);
                }
                $DB->delete_records(self::WORKS, ['cm' => $cm]);
                $DB->delete_records(self::MODS, ['cm' => $cm]);
            });
        }
        // Removing a submission leaves its row, with no attempt handed in. Resetting a course leaves no row, and then
        // the work stays in the service: next year's are to be compared with it.
        $removed = "SELECT w.* FROM {plagiarism_copytrail_works} w
                      JOIN {assign_submission} f ON f.id = w.firstattempt
                     WHERE NOT EXISTS (SELECT 1 FROM {assign_submission} s
                                        WHERE s.assignment = f.assignment AND s.userid = f.userid
                                          AND s.groupid = f.groupid AND s.status IN ('submitted', 'draft'))";
        foreach ($DB->get_records_sql($removed) as $work) {
            $this->alone("submission $work->firstattempt", function () use ($DB, $work) {
                $this->client->delete_work($work->cm, $work->firstattempt);
                $DB->delete_records(self::WORKS, ['id' => $work->id]);
            });
        }
        $gone = 'NOT EXISTS (SELECT 1 FROM {assign_submission} s WHERE s.id = firstattempt)';
        $DB->delete_records_select(self::WORKS, $gone);
    }

    /** Returns those that the service has as they are. A work that went to any other might lose its anonymity. */
    private function send_assignments(): array {
        global $DB;
        $sql = "SELECT m.*, a.name, a.duedate, a.blindmarking, a.revealidentities, a.course, c.fullname
                  FROM {plagiarism_copytrail_mods} m
                  JOIN {course_modules} cm ON cm.id = m.cm AND cm.deletioninprogress = 0
                  JOIN {assign} a ON a.id = cm.instance
                  JOIN {course} c ON c.id = a.course
                 WHERE m.enabled = 1 OR m.fingerprint IS NOT NULL";
        $current = [];
        foreach ($DB->get_records_sql($sql) as $mod) {
            $settings = [
                'course' => (string) $mod->course,
                'course_title' => $mod->fullname,
                'title' => $mod->name,
                'due' => $mod->duedate ? gmdate('c', $mod->duedate) : null,
                'blind' => $mod->blindmarking && !$mod->revealidentities,
            ];
            $fingerprint = sha1(serialize($settings));
            $problem = $fingerprint === $mod->fingerprint ? null : $this->alone(
                "assignment $mod->cm",
                function () use ($DB, $mod, $settings, $fingerprint) {
                    $options = ['context' => \context_module::instance($mod->cm), 'escape' => false];
                    foreach (['course_title', 'title'] as $name) {
                        $settings[$name] = format_string($settings[$name], true, $options);
                    }
                    $this->client->put_assignment($mod->cm, $settings);
                    $DB->set_field(self::MODS, 'fingerprint', $fingerprint, ['id' => $mod->id]);
                }
            );
            if (!$problem) {
                $current[$mod->cm] = true;
            }
        }
        return $current;
    }

    /** Of each student or group, the last attempt that was handed in. With a submit button, a draft is not one. */
    private function send_submissions(array $assignments): void {
        global $DB;
        // One that changed in this very second may change again within it, and its time would not show that.
        $sql = "SELECT s.*, m.cm, f.id AS firstattempt
                  FROM {plagiarism_copytrail_mods} m
                  JOIN {course_modules} cm ON cm.id = m.cm
                  JOIN {assign} a ON a.id = cm.instance
                  JOIN {assign_submission} s ON s.assignment = a.id AND s.status = 'submitted'
                  JOIN {assign_submission} f ON f.assignment = a.id AND f.userid = s.userid AND f.groupid = s.groupid
                                            AND f.attemptnumber = 0
             LEFT JOIN {plagiarism_copytrail_works} w ON w.firstattempt = f.id
                 WHERE m.enabled = 1 AND s.timemodified < :now
                   AND ((a.teamsubmission = 0 AND s.userid <> 0) OR (a.teamsubmission = 1 AND s.userid = 0))
                   AND (w.id IS NULL OR (w.nexttry <= :due AND (w.attempt <> s.id OR w.timemodified <> s.timemodified)))
                   AND NOT EXISTS (SELECT 1 FROM {assign_submission} l
                                    WHERE l.assignment = a.id AND l.userid = s.userid AND l.groupid = s.groupid
                                      AND l.attemptnumber > s.attemptnumber AND l.status = 'submitted')
              ORDER BY COALESCE(w.failures, 0), s.timemodified";
        $end = time() + self::SENDING_TIME;
        foreach ($DB->get_records_sql($sql, ['now' => time(), 'due' => time()]) as $attempt) {
            if (isset($assignments[$attempt->cm]) && time() < $end) {
                $this->alone("submission $attempt->id", fn() => $this->send($attempt));
            }
        }
    }

    private function send(\stdClass $attempt): void {
        global $DB;
        $key = ['cm' => $attempt->cm, 'firstattempt' => $attempt->firstattempt];
        $id = $DB->get_field(self::WORKS, 'id', $key) ?: $DB->insert_record(self::WORKS, $key);
        $work = $DB->get_record(self::WORKS, ['id' => $id]);
        // The pause is stored first, so that a file which kills the whole process does not do so at every run.
        $pause = min(self::LONGEST_PAUSE, MINSECS * 2 ** min($work->failures, 10));
        $DB->update_record(self::WORKS, ['id' => $id, 'failures' => $work->failures + 1, 'nexttry' => time() + $pause]);
        $done = ['id' => $id, 'attempt' => $attempt->id, 'timemodified' => $attempt->timemodified];
        $done += ['failures' => 0, 'nexttry' => 0];
        $folder = make_request_directory();
        try {
            $submission = new submission(submission::assignment($attempt->cm), $attempt);
            $done['fingerprint'] = $submission->fingerprint();
            if ($done['fingerprint'] !== $work->fingerprint || $work->state === 'unsent') {
                [$authors, $files] = [$submission->authors(), $submission->copy_to($folder)];
                $sent = $this->client->send($work->cm, $work->firstattempt, $authors, $attempt->timemodified, $files);
                $done += ['serial' => $sent['serial']] + self::result($sent);
            }
        } catch (\Throwable $error) {
            $isfinal = $error instanceof failure && $error->is_final();
            $problems = [['en' => $error->getMessage()]];
            $result = self::result(['state' => $isfinal ? 'refused' : 'unsent', 'problems' => $problems]);
            $DB->update_record(self::WORKS, $result + ($isfinal ? $done : ['id' => $work->id]));
            if ($error instanceof failure && $error->status === 404) { // The service lacks the assignment.
                $DB->set_field(self::MODS, 'fingerprint', null, ['cm' => $work->cm]);
            }
            throw $error;
        } finally {
            remove_dir($folder);
        }
        $DB->update_record(self::WORKS, $done);
    }

    private function fetch_results(): void {
        global $DB;
        do {
            $changes = $this->client->changes((string) get_config('plagiarism_copytrail', 'since'));
            foreach ($changes['items'] as $item) {
                $key = ['cm' => (int) $item['assignment'], 'firstattempt' => (int) $item['submission']];
                $work = $DB->get_record(self::WORKS, $key);
                // The service's result for those is of files that have been replaced.
                if ($work && !in_array($work->state, ['unsent', 'refused'], true)) {
                    $DB->update_record(self::WORKS, ['id' => $work->id] + self::result($item));
                }
            }
            set_config('since', $changes['next'], 'plagiarism_copytrail');
        } while ($changes['more']);
    }

    private static function result(array $item): array {
        return [
            'state' => $item['state'],
            'borrowed' => $item['shares']['borrowed'] ?? null,
            'needsalook' => (int) ($item['needs_a_look'] ?? false),
            'problems' => json_encode($item['problems'], JSON_INVALID_UTF8_SUBSTITUTE),
        ];
    }

    /** Runs one step. Returns what went wrong, if anything did. */
    private function alone(string $what, callable $step): ?\Throwable {
        try {
            $step();
            return null;
        } catch (\Throwable $error) {
            mtrace("copytrail, $what: {$error->getMessage()}");
            return $error;
        }
    }
}
