<?php

/** Ticks a restored assignment's boxes as they were. */
class restore_plagiarism_copytrail_plugin extends restore_plagiarism_plugin {
    protected function define_module_plugin_structure() {
        return [new restore_path_element('copytrail_boxes', $this->get_pathfor('/boxes'))];
    }

    public function process_copytrail_boxes($data) {
        global $DB;
        $DB->insert_record('plagiarism_copytrail_mods', ['cm' => $this->task->get_moduleid()] + (array) $data);
    }
}
