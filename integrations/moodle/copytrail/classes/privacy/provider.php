<?php

namespace plagiarism_copytrail\privacy;

use core_privacy\local\metadata\collection;
use core_privacy\local\request\writer;
use plagiarism_copytrail\erasures;

/** Moodle's privacy API. The assignment calls it, for the submissions that it exports or deletes. */
class provider implements
    \core_privacy\local\metadata\provider,
    \core_plagiarism\privacy\plagiarism_provider,
    \core_plagiarism\privacy\plagiarism_user_provider {

    public static function get_metadata(collection $collection): collection {
        $explained = fn(...$names) => array_combine($names, array_map(fn($name) => "privacy:metadata:$name", $names));
        $results = $explained('attempt', 'state', 'borrowed', 'problems');
        $sent = $explained('userid', 'name', 'idnumber', 'files');
        return $collection
            ->add_database_table('plagiarism_copytrail_works', $results, 'privacy:metadata:works')
            ->add_database_table('plagiarism_copytrail_erase', $explained('userid'), 'privacy:metadata:erase')
            ->add_external_location_link('copytrail', $sent, 'privacy:metadata:service');
    }

    public static function export_plagiarism_user_data(
        int $userid, \context $context, array $subcontext, array $linkarray
    ) {
        global $DB;
        $sql = "SELECT w.id, w.state, w.borrowed, w.problems FROM {plagiarism_copytrail_works} w
                  JOIN {assign_submission} s ON s.id = w.firstattempt
                 WHERE w.cm = :cm AND (s.userid = :userid OR (s.userid = 0
                       AND s.groupid IN (SELECT groupid FROM {groups_members} WHERE userid = :member)))";
        $values = ['cm' => $context->instanceid, 'userid' => $userid, 'member' => $userid];
        foreach ($DB->get_records_sql($sql, $values) as $work) {
            $work->problems = array_column(json_decode($work->problems ?? '[]', true), 'en');
            writer::with_context($context)->export_related_data($subcontext, "copytrail_$work->id", $work);
        }
    }

    public static function delete_plagiarism_for_context(\context $context) {
        if ($context->contextlevel == CONTEXT_MODULE) {
            erasures::request($context->instanceid, 0);
        }
    }

    public static function delete_plagiarism_for_user(int $userid, \context $context) {
        self::delete_plagiarism_for_users([$userid], $context);
    }

    public static function delete_plagiarism_for_users(array $userids, \context $context) {
        foreach ($context->contextlevel == CONTEXT_MODULE ? array_filter($userids) : [] as $userid) {
            erasures::request($context->instanceid, $userid);
        }
    }
}
