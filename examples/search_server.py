"""A real full-text search engine on loopback (SQLite's FTS5) that speaks SearXNG's protocol.

It is stricter than the web's engines: a page must hold every word of a query, in any form, or the very phrase.
"""

import json
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Mapping
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

import Stemmer

PAGE_SIZE = 20
SNIPPET_WORDS = 40

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")  # a Chinese character, or a word
_SPACED_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
_STEMMERS = Stemmer.Stemmer("english"), Stemmer.Stemmer("russian")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("\u0301", "").replace("ё", "е"))


@cache
def _stem(token: str) -> str:
    return _STEMMERS[not token.isascii()].stemWord(token.lower()) or token


class SearchIndex:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` maps each page's address to its text, whose first line serves as the title."""
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("CREATE VIRTUAL TABLE pages USING fts5(words, stems, content='')")
        self._urls = list(texts)
        self._pages: dict[str, tuple[str, str, str]] = {}
        for number, (url, text) in enumerate(texts.items()):
            tokens = _tokens(text)
            words, stems = " ".join(tokens), " ".join(map(_stem, tokens))
            self._pages[url] = (text.strip().partition("\n")[0][:80], words, stems)
            self._database.execute("INSERT INTO pages (rowid, words, stems) VALUES (?, ?, ?)", (number, words, stems))

    def find(self, query: str, page: int = 1) -> list[str]:
        """The addresses on one page of results, the best first."""
        column, phrases = _parsed(query)
        match = " AND ".join(f'{column}:"{phrase}"' for phrase in phrases if phrase)
        with self._lock:
            rows = self._database.execute(
                "SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ? OFFSET ?",
                (match or '""', PAGE_SIZE, (page - 1) * PAGE_SIZE),
            ).fetchall()
        return [self._urls[number] for (number,) in rows]

    def search(self, query: str, page: int = 1) -> dict[str, Any]:
        """SearXNG's reply."""
        column, phrases = _parsed(query)
        needles = [f" {phrase.lower()} " for phrase in phrases]
        results = []
        for url in self.find(query, page):
            title, words, stems = self._pages[url]
            snippet = _snippet(words, words.lower() if column == "words" else stems, needles)
            results.append({"url": url, "title": title, "content": snippet})
        return {"query": query, "results": results, "unresponsive_engines": []}


def _parsed(query: str) -> tuple[str, list[str]]:
    """The column to search, and the phrases that it must hold."""
    if query.startswith('"') and query.endswith('"'):
        return "words", [" ".join(_tokens(query))]
    return "stems", [" ".join(map(_stem, _tokens(word))) for word in query.split()]


def _snippet(words: str, searched: str, needles: list[str]) -> str:
    """The words around the place where most of the needles stand together."""
    searched = f" {searched} "
    places = [max(0, searched.find(needle)) for needle in needles]
    best = max(places, key=lambda at: sum(needle in searched[max(0, at - 80) : at + 120] for needle in needles))
    first = max(0, searched.count(" ", 0, best) - SNIPPET_WORDS // 3)
    return _SPACED_CHINESE.sub("", " ".join(words.split(" ", first + SNIPPET_WORDS)[first : first + SNIPPET_WORDS]))


class SearchServer:
    """Serves an index inside a `with` block. `queries` lists what it was asked."""

    def __init__(self, texts: Mapping[str, str] | SearchIndex) -> None:
        self.index = texts if isinstance(texts, SearchIndex) else SearchIndex(texts)
        self.queries: list[str] = []
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                fields = parse_qs(urlsplit(self.path).query)
                status, body = answer(fields.get("q", [""])[0], int(fields.get("pageno", ["1"])[0]))
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def answer(self, query: str, page: int) -> tuple[int, bytes]:
        self.queries.append(query)
        if not query:
            return 400, b'{"error": "No query"}'
        return 200, json.dumps(self.index.search(query, page)).encode()

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()
