<?php
// Prints the role that the plug-in gives a student on their own submission. Arguments: the plug-in's folder, and a
// JSON list of the class's due date, the student's override and their extension. Each is a time or null.

/** As much of Moodle's class as is asked about a student. */
class assign {
    public function __construct(private int $due, private ?int $override, private ?int $extension) {
    }

    public function get_context(): void {
    }

    public function get_instance(): stdClass {
        return (object) ['duedate' => $this->due];
    }

    public function override_exists(): stdClass {
        return (object) ['duedate' => $this->override];
    }

    public function get_user_flags(): stdClass|false {
        return $this->extension ? (object) ['extensionduedate' => $this->extension] : false;
    }
}

function has_capability(): bool {
    return false;
}

$USER = (object) ['id' => 5];
$DB = new class {
    public function __call(string $method, array $arguments): bool {
        return false;
    }
};

[, $plugin, $dates] = $argv;
require "$plugin/classes/submission.php";
require "$plugin/classes/result.php";

$attempt = (object) ['assignment' => 1, 'userid' => $USER->id, 'groupid' => 0];
$assign = new assign(...json_decode($dates));
echo (new plagiarism_copytrail\result($assign, (object) ['showstudents' => 1], $attempt))->role();
