<?php

namespace plagiarism_copytrail;

/** Requests to erase. They wait in a table, so that one which comes while the service is down is not lost. */
class erasures {
    /** With 0 for the assignment it is all of the user's, and with 0 for the user all of the assignment's. */
    public static function request(int $cm, int $userid): void {
        global $DB;
        $wasused = $DB->record_exists('plagiarism_copytrail_mods', $cm ? ['cm' => $cm] : []);
        if ($wasused || (!$cm && get_config('plagiarism_copytrail', 'token'))) {
            $DB->insert_record('plagiarism_copytrail_erase', ['cm' => $cm, 'userid' => $userid]);
        }
    }

    public static function user_deleted(\core\event\user_deleted $event): void {
        self::request(0, $event->objectid);
    }

    public static function carry_out(client $client, \stdClass $request): void {
        global $DB;
        if ($request->userid) {
            $client->delete_user($request->userid, $request->cm);
        } else {
            $client->delete_assignment($request->cm);
            $DB->delete_records('plagiarism_copytrail_works', ['cm' => $request->cm]);
            $DB->set_field('plagiarism_copytrail_mods', 'fingerprint', null, ['cm' => $request->cm]);
        }
        $DB->delete_records('plagiarism_copytrail_erase', ['id' => $request->id]);
    }
}
