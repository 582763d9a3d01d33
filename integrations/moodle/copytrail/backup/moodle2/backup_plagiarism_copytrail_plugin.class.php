<?php

/** An assignment's two boxes go with it into a backup, a copy or next year's course. Its results do not. */
class backup_plagiarism_copytrail_plugin extends backup_plagiarism_plugin {
    protected function define_module_plugin_structure() {
        $boxes = new backup_nested_element('boxes', null, ['enabled', 'showstudents']);
        $boxes->set_source_table('plagiarism_copytrail_mods', ['cm' => backup::VAR_MODID]);
        $wrapper = new backup_nested_element($this->get_recommended_name());
        $this->get_plugin_element()->add_child($wrapper);
        $wrapper->add_child($boxes);
    }
}
