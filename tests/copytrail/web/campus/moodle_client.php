<?php
// Calls one method of the plug-in's client, and prints its result as JSON. Arguments: the plug-in's folder, the
// service's address, the token, and a JSON list of the method's name and its arguments.

/** As much of Moodle's class as the client uses, over the same library. */
class curl {
    public string $error = '';
    private array $headers = [];
    private CurlHandle $handle;

    public function setHeader(array|string $headers): void {
        $this->headers = [...$this->headers, ...(array) $headers];
    }

    public function get(string $url, array $parameters, array $options): string {
        $this->handle = curl_init($url);
        $options += ['CURLOPT_HTTPHEADER' => $this->headers, 'CURLOPT_RETURNTRANSFER' => true];
        foreach ($options as $name => $value) {
            curl_setopt($this->handle, constant($name), $value);
        }
        $text = curl_exec($this->handle);
        $this->error = curl_error($this->handle);
        return $text === false ? $this->error : $text;
    }

    public function post(string $url, array|string $body, array $options): string {
        return $this->get($url, [], $options + ['CURLOPT_POSTFIELDS' => $body]);
    }

    public function get_errno(): int {
        return curl_errno($this->handle);
    }

    public function get_info(): array {
        return curl_getinfo($this->handle);
    }
}

[, $plugin, $url, $token, $call] = $argv;
require "$plugin/classes/failure.php";
require "$plugin/classes/client.php";

$arguments = json_decode($call, true);
$method = array_shift($arguments);
try {
    echo json_encode((new plagiarism_copytrail\client($url, $token, 'the site'))->$method(...$arguments));
} catch (plagiarism_copytrail\failure $failure) {
    echo json_encode(['status' => $failure->status, 'final' => $failure->is_final()]);
}
