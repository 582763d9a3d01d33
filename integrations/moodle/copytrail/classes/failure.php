<?php

namespace plagiarism_copytrail;

/** A request that the service refused, or that never reached it. Then the status is 0. */
class failure extends \Exception {
    public function __construct(public readonly int $status, string $message) {
        parent::__construct($message);
    }

    /** Whether the same request would be refused again, so that trying again would only clog the queue. */
    public function is_final(): bool {
        return in_array($this->status, [400, 413, 422], true);
    }
}
