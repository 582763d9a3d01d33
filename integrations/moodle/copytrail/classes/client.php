<?php

namespace plagiarism_copytrail;

/** Every request that the plug-in makes. Each may be sent again without harm, and each throws a failure if it fails. */
class client {
    /** Seconds. A teacher waits for a link, and nobody waits for an upload. */
    private const PATIENCE = 30, PATIENCE_WITH_FILES = 300;

    public function __construct(private string $url, private string $token, private string $site) {
    }

    public static function configured(): self {
        global $CFG;
        require_once($CFG->libdir . '/filelib.php');
        $config = get_config('plagiarism_copytrail');
        return new self($config->url ?? '', $config->token ?? '', $CFG->wwwroot);
    }

    /** It has the name that the service has for this site, and the serial of the latest submission that it holds. */
    public function test(): array {
        return $this->request('get', '');
    }

    /** The settings are course, course_title, title, due and blind. */
    public function put_assignment(int $cm, array $settings): void {
        $this->request('put', "/assignments/$cm", json_encode($settings, JSON_INVALID_UTF8_SUBSTITUTE));
    }

    public function delete_assignment(int $cm): void {
        $this->request('delete', "/assignments/$cm");
    }

    /** Each author has id, name, number and pseudonym. The files' names are listed by their paths. */
    public function send(int $cm, int $work, array $authors, int $time, array $files): array {
        $fields = ['authors' => json_encode($authors, JSON_INVALID_UTF8_SUBSTITUTE), 'date' => gmdate('c', $time)];
        foreach ($files as $path => $name) {
            $fields['file' . count($fields)] = new \CURLFile($path, 'application/octet-stream', $name);
        }
        return $this->request('post', "/assignments/$cm/submissions/$work", $fields);
    }

    public function delete_work(int $cm, int $work): void {
        $this->request('delete', "/assignments/$cm/submissions/$work");
    }

    /** In one assignment, or with 0 everywhere. */
    public function delete_user(int $userid, int $cm): void {
        $this->request('delete', "/users/$userid" . ($cm ? "?assignment=$cm" : ''));
    }

    /** It has items, next and more. */
    public function changes(string $since): array {
        return $this->request('get', '/changes' . ($since ? '?since=' . rawurlencode($since) : ''));
    }

    /** The role is teacher or reader. */
    public function link(int $cm, int $work, array $user, string $role, string $language): string {
        $body = json_encode(['user' => $user, 'role' => $role, 'language' => $language], JSON_INVALID_UTF8_SUBSTITUTE);
        return $this->request('post', "/assignments/$cm/submissions/$work/link", $body)['url'];
    }

    /** A body is JSON as a string, or the fields of a form. */
    private function request(string $method, string $path, string|array $body = []): array {
        $curl = new \curl();
        $curl->setHeader(["Authorization: Bearer $this->token", "Platform-Site: $this->site"]);
        if (is_string($body)) {
            $curl->setHeader('Content-Type: application/json');
        }
        // Moodle's client checks no certificate unless it is told to.
        $options = [
            'CURLOPT_SSL_VERIFYPEER' => true,
            'CURLOPT_FOLLOWLOCATION' => false,
            'CURLOPT_CONNECTTIMEOUT' => 10,
            'CURLOPT_TIMEOUT' => $body && is_array($body) ? self::PATIENCE_WITH_FILES : self::PATIENCE,
            'CURLOPT_CUSTOMREQUEST' => strtoupper($method),
        ];
        // Its own put() and delete() do more than send the method: the latter adds a user name and a password.
        $address = rtrim($this->url, '/') . "/api/v1/platform$path";
        $text = $body ? $curl->post($address, $body, $options) : $curl->get($address, [], $options);
        $status = $curl->get_errno() ? 0 : (int) ($curl->get_info()['http_code'] ?? 0);
        $answer = json_decode((string) $text, true);
        if ($status === 204 || ($status >= 200 && $status < 300 && is_array($answer))) {
            return $answer ?? [];
        }
        throw new failure($status, $answer['message'] ?? ($status ? "HTTP $status" : ($curl->error ?: (string) $text)));
    }
}
