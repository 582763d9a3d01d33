"""Cut a source into TeX's tokens, and take commands' arguments from them."""

import re
from collections.abc import Iterable, Sequence

from detection.messages import Message
from detection.readers.errors import UnreadableError

PAR = "\\par"
_VERBATIM = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|CCSXML|luacode\*?"
_OWN_VERBATIM = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\s*\{(\w+)\}")
_OWN_MINTED = re.compile(r"\\newminted(?:\[(\w+)\])?\{(\w+)\}")
_OWN_COMMENT = re.compile(r"\\excludecomment\{(\w+)\}")
_OPTIONS = r"(?:\[[^\]\n]{0,300}\])?"
_BRACED = r"\{((?:[^{}\n]|\{[^{}\n]{0,300}\}){0,2000}+)\}"


class Literal(str):
    """Text in which no character is markup. It is equal to no other token."""

    environment = ""
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


def is_command(token: str) -> bool:
    return token[:1] == "\\" and not isinstance(token, Literal)


class Lexer:
    """Knows the verbatim environments that a project's sources define."""

    def __init__(self, sources: Iterable[str]) -> None:
        whole = "\n".join(sources)
        self._comments = set(_OWN_COMMENT.findall(whole)[:100])
        minted = (name or f"{language}code" for name, language in _OWN_MINTED.findall(whole)[:100])
        names = "|".join([_VERBATIM, *_OWN_VERBATIM.findall(whole)[:100], *minted, *self._comments])
        self._token = re.compile(
            rf"\\begin *\{{(?P<environment>{names})\}}(?P<body>(?s:.*?))(?:\\end *\{{(?P=environment)\}}|(?P<open>\Z))"
            rf"|(?P<inline>\\(?:verb\*?|lstinline{_OPTIONS}|mintinline{_OPTIONS}\{{\w+\}})"
            rf"(?:{_BRACED}|(?P<mark>[^\w\s{{}}\\])(?P<code>[^\n]{{0,2000}}?)(?P=mark)))"
            r"|\\(?P<link>url|href|nolinkurl|path) *\{(?P<address>(?!#\d)(?:[^{}\\\n]|\\[_%#&~]){1,2000}+)\}"
            r"|(?P<par>(?:%[^\n]*+)?\n(?:[ \t]*+\n)++[ \t]*+)|(?P<comment>%[^\n]*+\n?[ \t]*+)"
            r"|(?P<word>\\[A-Za-z@]++)[ \t]*+(?:\n(?![ \t]*+\n)[ \t]*+)?"
            r"|(?P<space>[ \t]*+\n(?![ \t]*+\n)[ \t]*+|[ \t]++)"
            r"|\\(?s:.)|#+\d?|[^\W_]++|---?|``|''|<<|>>|,,|\"(?:---|--[~*]|[=~<>`'])|(?s:.)"
        )

    def tokens(self, source: str) -> list[str]:
        tokens: list[str] = []
        source = re.sub(r"\^\^([0-9a-f]{2})", lambda code: chr(int(code[1], 16)), re.sub(r"\r\n?", "\n", source))
        for found in self._token.finditer(source):
            if (kind := found.lastgroup) is None:
                tokens.append(found[0])
            elif kind in ("space", "par", "word"):
                tokens.append(found["word"] or (" " if kind == "space" else PAR))
            elif kind == "inline":
                tokens.append(Literal(found[5] or found["code"] or " "))
            elif kind == "address":
                tokens += [f"\\{found['link']}", "{", Literal(found["address"].replace("\\", "")), "}"]
            elif kind != "comment":
                tokens.append(block := Literal(found["body"] or " "))
                is_comment = found["environment"] in self._comments
                # TeX would stop at one that never ends. What it swallowed is read, so that no text is lost.
                block.environment = "verbatim" if kind == "open" else "comment" if is_comment else found["environment"]
        return tokens


class Stream:
    """The tokens that are still to be read. All that is put back is paid for, which bounds any expansion."""

    def __init__(self, characters: int) -> None:
        self.stack: list[str] = []
        """The next token is the last."""
        self._left = characters

    def spend(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise UnreadableError(Message("endless_macros"), "too_large")

    def push(self, tokens: Sequence[str]) -> None:
        self.spend(1 + sum(map(len, tokens)))
        self.stack += reversed(tokens)

    def takes(self, token: str) -> bool:
        """Take the token if it is the next one after any space."""
        at = len(self.stack) - 1
        while at > 0 and self.stack[at] == " " and len(self.stack) - at < 4:
            at -= 1
        if is_next := at >= 0 and self.stack[at] == token:
            del self.stack[at:]
        return is_next

    def argument(self) -> list[str]:
        """A group without its braces, or else one character or command."""
        if self.takes("{"):
            return self.until("}")
        self.takes(" ")
        if not self.stack or self.stack[-1] == "}":
            return []
        if (token := self.stack.pop()).isalnum() and len(token) > 1 and not isinstance(token, Literal):
            self.stack.append(token[1:])
            return [token[0]]
        return [token]

    def option(self) -> list[str] | None:
        return self.until("]") if self.takes("[") else None

    def until(self, end: str) -> list[str]:
        """What stands before `end`, outside any group. If that never comes, nothing is taken, so no text is lost."""
        depth = 0
        for count, token in enumerate(reversed(self.stack)):
            if token == end and not depth:
                taken = self.stack[len(self.stack) - count :]
                del self.stack[-count - 1 :]
                return taken[::-1]
            depth += (token == "{") - (token == "}")
            if depth < 0 or (end == "]" and token == PAR):
                self.spend(count)
                return []
        self.spend(len(self.stack))
        return []

    def name(self) -> str:
        return "".join(self.argument()).strip()

    def skip(self, signature: str) -> None:
        """Drop arguments: `s` is a star, `o` an option, `m` a mandatory one, and `p` a pair in round brackets."""
        for kind in signature:
            if kind == "m":
                self.argument()
            elif kind == "o":
                self.option()
            elif self.takes("*" if kind == "s" else "(") and kind == "p":
                self.until(")")
