<?php

namespace plagiarism_copytrail;

/** What the present user may see of one attempt's check. No page waits for the service to show it. */
class result {
    /** The row of the work that the attempt belongs to, if anything has been sent. */
    public readonly ?\stdClass $work;

    public function __construct(private \assign $assign, private \stdClass $mod, private \stdClass $attempt) {
        global $DB;
        $first = ['assignment' => $attempt->assignment, 'userid' => $attempt->userid, 'groupid' => $attempt->groupid];
        $id = $DB->get_field('assign_submission', 'id', $first + ['attemptnumber' => 0]);
        $this->work = $DB->get_record('plagiarism_copytrail_works', ['firstattempt' => (int) $id]) ?: null;
    }

    /**
     * It is teacher, reader or nothing. A teacher reaches all the assignment's works in the service, so a grader who
     * is confined to their own groups is a reader, as a student is.
     */
    public function role(): string {
        global $USER;
        [$context, $attempt] = [$this->assign->get_context(), $this->attempt];
        if (has_capability('mod/assign:grade', $context)) {
            $isconfined = groups_get_activity_groupmode($this->assign->get_course_module()) == SEPARATEGROUPS
                && !has_capability('moodle/site:accessallgroups', $context);
            return !$isconfined ? 'teacher' : ($this->shares_a_group() ? 'reader' : '');
        }
        if (!$this->mod->showstudents || $this->due_for($USER->id) > time()) {
            return '';
        }
        return in_array($USER->id, (new submission($this->assign, $attempt))->author_ids()) ? 'reader' : '';
    }

    public function html(): string {
        if (!$this->role() || !($state = $this->state())) {
            return '';
        }
        $hasreport = in_array($state, ['complete', 'incomplete'], true);
        $text = $hasreport ? $this->link($state) : self::phrase("state_$state");
        if ($why = $this->why($state)) {
            $text .= \html_writer::div(s($why), 'small');
        }
        $istrouble = in_array($state, ['failed', 'refused', 'incomplete'], true);
        $style = $istrouble ? 'text-danger' : ($hasreport ? '' : 'text-muted');
        return \html_writer::div("copytrail: $text", "plagiarism-copytrail $style");
    }

    /** A student's own due date. An override replaces the class's, and an extension can only put it off. */
    private function due_for(int $userid): int {
        $due = $this->assign->override_exists($userid)->duedate ?? $this->assign->get_instance($userid)->duedate;
        return max($due, $this->assign->get_user_flags($userid, false)->extensionduedate ?? 0);
    }

    private function link(string $state): string {
        $text = $this->work->borrowed === null
            ? self::phrase("state_$state")
            : self::phrase("share_$state", format_float(100 * $this->work->borrowed, 1));
        $query = ['cm' => $this->mod->cm, 'attempt' => $this->attempt->id];
        $url = new \moodle_url('/plagiarism/copytrail/report.php', $query);
        $link = \html_writer::link($url, $text, ['target' => '_blank', 'rel' => 'noopener']);
        return $this->work->needsalook ? "$link " . self::phrase('needsalook') : $link;
    }

    /** Never the state of files that have been replaced. An attempt that a later one has followed has none. */
    private function state(): string {
        [$work, $attempt] = [$this->work, $this->attempt];
        $issubmitted = $attempt->status === 'submitted';
        if ($issubmitted && $work?->attempt == $attempt->id && $work->timemodified == $attempt->timemodified) {
            return $work->state;
        }
        if (!$this->mod->enabled || !$attempt->latest) {
            return '';
        }
        return $issubmitted ? 'unsent' : 'draft';
    }

    private function why(string $state): string {
        $problems = $this->work?->state === $state ? json_decode($this->work->problems ?? '[]', true) : [];
        if (!$problems && $state === 'unsent' && get_config('plagiarism_copytrail', 'problem')) {
            return self::phrase('servicedown');
        }
        $language = substr(current_language(), 0, 2);
        return shorten_text(implode(' ', array_map(fn($one) => $one[$language] ?? $one['en'], $problems)), 300);
    }

    private static function phrase(string $key, ?string $value = null): string {
        return get_string($key, 'plagiarism_copytrail', $value);
    }

    private function shares_a_group(): bool {
        $cm = $this->assign->get_course_module();
        $theirs = $this->attempt->userid
            ? array_keys(groups_get_all_groups($cm->course, $this->attempt->userid, $cm->groupingid))
            : [$this->attempt->groupid];
        return (bool) array_intersect($theirs, array_keys(groups_get_activity_allowed_groups($cm)));
    }
}
