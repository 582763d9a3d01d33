"""Read something that may hang, and answer in time even when it does."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

PATIENCE = 8.0  # seconds; Prometheus gives a scrape 10

Reading = TypeVar("Reading")


class Gauge(Generic[Reading]):
    """Takes one reading at a time, so that a hung server does not gather a thread for each scrape."""

    def __init__(self, read: Callable[[], Reading], if_late: Reading, patience: float = PATIENCE) -> None:
        self._read, self._if_late, self._patience = read, if_late, patience
        self._guard = threading.Lock()
        self._answer: Future[Reading] | None = None

    def start(self) -> Callable[[], Reading]:
        """Begin a reading, and return the function that waits for it. Gauges that start together share their wait."""
        deadline = time.monotonic() + self._patience
        with self._guard:
            if self._answer is None or self._answer.done():
                self._answer = Future()
                threading.Thread(target=self._ask, args=(self._answer,), daemon=True).start()
            answer = self._answer

        def wait() -> Reading:
            try:
                return answer.result(max(0, deadline - time.monotonic()))
            except TimeoutError:
                return self._if_late

        return wait

    def measure(self) -> Reading:
        return self.start()()

    def _ask(self, answer: Future[Reading]) -> None:
        try:
            answer.set_result(self._read())
        except Exception as error:  # noqa: BLE001 - raised in whoever waits
            answer.set_exception(error)
