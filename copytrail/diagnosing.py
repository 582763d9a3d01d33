"""Try each part of the installation as a check would use it, and say what is wrong and how to fix it."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from copytrail.monitoring.wording import counted
from copytrail.options import Options
from crawler.doctor import DoctorSpider
from crawler.engines.choice import choose_engines
from crawler.history.recording import recorded_run
from crawler.running import run_spider
from detection.errors import EXPECTED_ERRORS, CopytrailError
from detection.languages import apertium
from detection.meaning.sentence_model import sentence_model
from detection.readers.ocr import tesseract
from detection.report.certificate import require_typesetter
from detection.settings import Configuration
from detection.system import IS_WINDOWS
from index.errors import MissingIndexError

OCR_LANGUAGES = ("en", "ru", "be", "zh")
_ON_WINDOWS = "; on Windows, see docs/installing.md"

State = Literal["ok", "off", "wrong"]
Verdict = tuple[State, str]


class Diagnosis(NamedTuple):
    part: str
    state: State
    detail: str


def diagnose(configuration: Configuration, *, with_engines: bool) -> Iterator[Diagnosis]:
    """Each part's diagnosis, as soon as it is made. This runs a spider, so a process can do it once."""
    trials: dict[str, Callable[[Configuration], Verdict]] = {
        "home": _home,
        "index": _index,
        "translator": _translator,
        "OCR": _ocr,
        "certificates": _certificates,
        "model": _model,
    }
    for part, trial in trials.items():
        try:
            state, detail = trial(configuration)
        except EXPECTED_ERRORS as error:
            state, detail = "wrong", str(error)
        yield Diagnosis(part, state, detail + (_ON_WINDOWS if IS_WINDOWS and "apt install" in detail else ""))
    try:
        names = ", ".join(engine.name for engine in choose_engines(configuration))
    except CopytrailError as error:
        yield from _browser_and_engines(configuration, with_engines=False)
        yield Diagnosis("engines", "wrong", str(error))
        return
    yield from _browser_and_engines(configuration, with_engines=with_engines and bool(names))
    if not (names and with_engines):
        yield Diagnosis("engines", "off", f"{names}: not tried without --engines" if names else "none is chosen")


def _home(configuration: Configuration) -> Verdict:
    home = configuration.home
    try:
        TemporaryFile(dir=next(folder for folder in (home, *home.parents) if folder.exists())).close()
    except OSError as error:
        return "wrong", f"{home} cannot be written ({error.strerror}): `chown` it to this user, or set COPYTRAIL_HOME"
    return "ok", str(home)


def _index(configuration: Configuration) -> Verdict:
    try:
        with configuration.open_corpus(create=False) as corpus:
            corpus.require_known()
            if stale := corpus.stale():
                return "wrong", f"{counted(stale, 'document')} of an earlier version: `copytrail reindex --stale-only`"
            for problem in corpus.problems():
                return "wrong", problem
            return "ok", f"{corpus.place} holds {counted(len(corpus), 'document')}"
    except MissingIndexError as missing:
        return "ok", f"{missing.args[0]} will be made on first use"


def _translator(_: Configuration) -> Verdict:
    with suppress(CopytrailError):
        if apertium.installed() and apertium.translate(["кніга"]) == ["книга"]:
            return "ok", "Apertium translates Belarusian"
    return "wrong", "Belarusian cannot be translated: `apt install apertium apertium-bel-rus`"


def _ocr(_: Configuration) -> Verdict:
    if not (program := tesseract.find_program()):
        return "wrong", f"Tesseract is not installed, so scans cannot be read: `{tesseract.INSTALL}`"
    picture = Image.new("L", (500, 100), 255)
    ImageDraw.Draw(picture).text((30, 20), "1857 2046", 0, ImageFont.load_default(48))
    models = tesseract.models(program)

    def reads(language: str) -> bool:
        with closing(tesseract.Tesseract(program)) as reader:
            paragraphs = reader.recognise(picture, models.get(language, language), one_block=True)
        return any("2046" in line.text for lines in paragraphs for line in lines)

    if missing := [language for language in OCR_LANGUAGES if not reads(language)]:
        return "wrong", f"Tesseract does not read {', '.join(missing)}: `{tesseract.INSTALL}`"
    return "ok", f"Tesseract reads {', '.join(models)}"


def _certificates(_: Configuration) -> Verdict:
    require_typesetter()
    return "ok", "Pango is installed"


def _model(configuration: Configuration) -> Verdict:
    if not (name := Options.load({}, configuration).matching.semantic_model):
        return "off", "COPYTRAIL_SEMANTIC=on adds a second opinion on translations and rewrites"
    return "ok", f"{name} gives {sentence_model(name).vectors(['A sentence.']).shape[1]} numbers a sentence"


def _browser_and_engines(configuration: Configuration, *, with_engines: bool) -> Iterator[Diagnosis]:
    """The engines' replies go into the run history, so that a mended engine's alert clears."""
    try:
        with TemporaryDirectory(prefix="copytrail-") as scratch:
            spare = Configuration(home_folder=scratch)  # the real index may be what is wrong
            home = configuration.home if with_engines else Path(scratch)
            with spare.open_corpus() as corpus, recorded_run(home, "doctor", None, lambda _: None) as run:
                run_id = run.id if with_engines else None
                spider = run_spider(
                    DoctorSpider, configuration, corpus, run_id, run.progress, with_engines=with_engines
                )
                run.problem = next((f"{name}: {fault}" for name, fault in spider.engine_faults.items() if fault), "")
    except EXPECTED_ERRORS as error:
        yield Diagnosis("settings", "wrong", str(error))
        return
    if spider.reason == "interrupted":
        raise KeyboardInterrupt
    if spider.browser_fault is None:
        yield Diagnosis("browser", "off", "COPYTRAIL_BROWSER is off")
    else:
        yield Diagnosis("browser", "wrong" if spider.browser_fault else "ok", spider.browser_fault or "it runs scripts")
    for name, fault in spider.engine_faults.items():
        yield Diagnosis(name, "wrong" if fault else "ok", fault or "it finds pages")
