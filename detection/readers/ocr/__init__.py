"""OCR for the pictures of one file, on all cores. The libraries for it are imported when there is a picture."""

import hashlib
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import TYPE_CHECKING

from detection.messages import Message
from detection.progress import Progress, ProgressCallback
from detection.readers.allowance import allow_more
from detection.readers.limits import MAX_PICTURES
from detection.readers.ocr import tesseract
from detection.readers.ocr.process import SECONDS_A_PICTURE
from detection.readers.ocr.prose import Recognition
from detection.readers.ocr.tesseract import Tesseract, joined_lines
from detection.workers import core_count

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["Ocr", "Recognition", "joined_lines"]

MEGABYTES_A_CORE = 300
POINTS_A_PIXEL = 0.75
"""As a browser shows a picture whose size is not given."""


class Ocr:
    """Without Tesseract it still looks at each picture, and says which may hold prose."""

    def __init__(
        self,
        program: str | None = None,
        progress: ProgressCallback = lambda _: None,
        *,
        looks_at_pictures: bool = True,
        doubted_pages: Collection[int] = (),
    ) -> None:
        """`doubted_pages`, counted from 0, have their text layer held against their picture."""
        self.looks_at_pictures, self.doubted_pages = looks_at_pictures, doubted_pages
        self._program, self._progress = program, progress
        self._pool: ThreadPoolExecutor | None = None
        self._tesseract: Tesseract | None = None
        self._submitted: list[Future[Recognition]] = []
        self._files: dict[object, Future[Recognition]] = {}
        self._language, self._total, self._numbers = "", 0, count(1)

    @property
    def is_installed(self) -> bool:
        if self._program is None:
            self._program = tesseract.find_program() if self.looks_at_pictures else ""
        return bool(self._program and tesseract.models(self._program))

    def expect(self, text: str, pictures: int = 0) -> None:
        """Take the language to try first from the file's other text, and the number of pictures for the progress."""
        from detection.languages.identification import identify

        spans = identify(text[:20_000]) if len(text) > 200 and not self._language else ()
        self._language = max(spans, key=lambda span: span.end - span.start).language if spans else self._language
        self._total = pictures

    def submit(self, picture: "Image", width: float = 0, *, is_page: bool = False) -> Future[Recognition]:
        """Start on a grey picture that is shown `width` points wide."""
        return self._submit(lambda language: self._read(picture, width, language, is_page=is_page))

    def submit_file(self, data: bytes, width: float, crop: tuple[float, float, float, float]) -> Future[Recognition]:
        def read(language: str) -> Recognition:
            from detection.pictures.previews import fingerprint
            from detection.readers.ocr.recognising import text_and_bitmap

            written, bitmap = text_and_bitmap(data, crop)
            if not bitmap or written.paragraphs:
                return written
            picture, bitmap = fingerprint(bitmap, width), bitmap.convert("L")
            points = width or bitmap.width * POINTS_A_PIXEL
            size = points, points * bitmap.height / bitmap.width
            return self._read(bitmap, width, language)._replace(picture=picture, size=size)

        key = hashlib.sha256(data).digest(), width, crop
        self._files[key] = self._files.get(key) or self._submit(read)
        return self._files[key]

    def result(self, future: Future[Recognition]) -> Recognition:
        if not future.done():
            done = sum(one.done() for one in self._submitted)
            self._progress(Progress("recognising", done, max(self._total, len(self._submitted))))
        return future.result()

    def explain(self, trouble: str) -> Message:
        if trouble != "no_model":
            return Message(f"ocr_{trouble}", command=tesseract.INSTALL, limit=MAX_PICTURES)
        command = tesseract.command_for_missing(self._program or "", self._language)
        return Message("ocr_no_model", command=command) if command else Message("ocr_illegible")

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if self._tesseract:
            self._tesseract.close()

    def _submit(self, read: Callable[[str], Recognition]) -> Future[Recognition]:
        if not self._pool:
            allow_more(SECONDS_A_PICTURE, MEGABYTES_A_CORE * core_count())
            self._pool = ThreadPoolExecutor(core_count(), "ocr")
            self._tesseract = Tesseract(self._program) if self.is_installed and self._program else None
        allow_more(2)
        if len(self._submitted) >= (ahead := 2 * core_count()):
            self.result(self._submitted[-ahead])  # so that few pictures wait in memory
        self._submitted.append(future := self._pool.submit(read, self._language))
        if not self._language and self.is_installed:
            self._language = self.result(future).language  # the next pictures need not try every language
        return future

    def _read(self, picture: "Image", width: float, language: str, *, is_page: bool = False) -> Recognition:
        from detection.readers.ocr import recognising

        picture, lines = recognising.find_print(picture, width)
        if not lines or not recognising.may_be_prose(picture, lines):
            return Recognition()
        if not self._tesseract:
            return Recognition(trouble="" if recognising.is_only_tables(lines) else "no_ocr")
        if next(self._numbers) > MAX_PICTURES:
            return Recognition(trouble="too_many")
        return recognising.recognised(self._tesseract, picture, lines, language, is_page=is_page)
