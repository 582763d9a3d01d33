<?php

namespace plagiarism_copytrail;

defined('MOODLE_INTERNAL') || die();

require_once($CFG->libdir . '/formslib.php');

/** The site's settings. */
class settings_form extends \moodleform {
    public const FIELDS = [
        'enabled' => 'advcheckbox', 'url' => 'text', 'token' => 'passwordunmask', 'keepdeleted' => 'advcheckbox',
    ];

    protected function definition(): void {
        foreach (self::FIELDS as $name => $kind) {
            $label = get_string("site_$name", 'plagiarism_copytrail');
            $this->_form->addElement($kind, $name, $label, $kind === 'text' ? ['size' => 50] : null);
            $this->_form->setType($name, $kind === 'advcheckbox' ? PARAM_BOOL : PARAM_RAW_TRIMMED);
        }
        $this->add_action_buttons(false, get_string('saveandtest', 'plagiarism_copytrail'));
    }

    public function validation($data, $files): array {
        $isaddress = preg_match('~^https?://[^/?#\s]+/?$~i', $data['url']);
        $istoken = preg_match('/^[\w-]+$/', $data['token']);
        return ($isaddress ? [] : ['url' => get_string('badurl', 'plagiarism_copytrail')])
            + ($istoken ? [] : ['token' => get_string('badtoken', 'plagiarism_copytrail')]);
    }
}
