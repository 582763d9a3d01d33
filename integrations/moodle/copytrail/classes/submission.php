<?php

namespace plagiarism_copytrail;

/** One attempt in a Moodle assignment, as the service is to get it. */
class submission {
    public function __construct(private \assign $assign, private \stdClass $attempt) {
    }

    public static function assignment(int $cmid): \assign {
        global $CFG;
        require_once($CFG->dirroot . '/mod/assign/locallib.php');
        [$course, $cm] = get_course_and_cm_from_cmid($cmid, 'assign');
        return new \assign(\context_module::instance($cmid), $cm, $course);
    }

    /** The id is the one that Moodle's LTI launches give, so the service knows both as one person. */
    public static function describe(\stdClass $user): array {
        return ['id' => (string) $user->id, 'name' => fullname($user, true), 'number' => $user->idnumber ?? ''];
    }

    public function author_ids(): array {
        return $this->attempt->userid
            ? [$this->attempt->userid]
            : array_column($this->assign->get_submission_group_members($this->attempt->groupid, true), 'id');
    }

    public function authors(): array {
        global $DB;
        $authors = [];
        foreach ($DB->get_records_list('user', 'id', $this->author_ids(), 'id') as $user) {
            if (!$user->deleted) {
                $authors[] = self::describe($user) + ['pseudonym' => $this->pseudonym($user->id)];
            }
        }
        return $authors;
    }

    /** It changes with the authors, the files and the text, and with nothing else. */
    public function fingerprint(): string {
        $files = array_map(fn($file) => $file->get_contenthash() . $file->get_filename(), $this->files());
        return sha1(serialize([array_column($this->authors(), 'id'), $files, $this->text()]));
    }

    /** Copies all that it holds into a folder. Returns the names by the copies' paths. */
    public function copy_to(string $folder): array {
        $names = [];
        foreach ($this->files() as $file) {
            if (!$file->copy_content_to($path = "$folder/{$file->get_id()}")) {
                throw new \moodle_exception('storedfilecannotread', 'error', '', $file->get_id());
            }
            $names[$path] = $file->get_filename();
        }
        if (($text = $this->text()) !== '') {
            $head = '<!doctype html><html><head><meta charset="utf-8"></head>';
            file_put_contents("$folder/text", "$head<body>$text</body></html>");
            $names["$folder/text"] = 'online-text.html';
        }
        return $names;
    }

    /** @return \stored_file[] */
    public function files(): array {
        $area = [$this->assign->get_context()->id, 'assignsubmission_file', 'submission_files', $this->attempt->id];
        return array_values(get_file_storage()->get_area_files(...$area, sort: 'id', includedirs: false));
    }

    /** As HTML. No filter is run over it, since filters add words that the student did not write. */
    private function text(): string {
        global $DB;
        $row = $DB->get_record('assignsubmission_onlinetext', ['submission' => $this->attempt->id]);
        if (!$row || trim(html_to_text((string) $row->onlinetext)) === '') {
            return '';
        }
        return $row->onlineformat == FORMAT_HTML ? $row->onlinetext : nl2br(s($row->onlinetext));
    }

    /** What the grading page calls them. */
    private function pseudonym(int $userid): string {
        global $CFG;
        if (!$this->assign->get_instance()->blindmarking) {
            return '';
        }
        $language = $this->assign->get_course()->lang ?: $CFG->lang;
        $word = get_string_manager()->get_string('hiddenuser', 'assign', null, $language);
        return trim($word) . ' ' . $this->assign->get_uniqueid_for_user($userid);
    }
}
