"""The author's own commands, environments and switches."""

import re
from typing import NamedTuple

from detection.readers.latex.tokens import Stream, is_command
from detection.readers.latex.vocabulary import KEPT_MEANINGS

_PARAMETER = re.compile(r"#[1-9]")
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse|toggle|bool|def[a-z]|str|blank)\w*")
_DEFINERS = {
    "\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\DeclareMathOperator",
    "\\algnewcommand", "\\algrenewcommand", "\\newrobustcmd",
}  # fmt: skip


class Macro(NamedTuple):
    body: list[str]
    ends: tuple[str, ...] = ()
    """For each parameter, the token that ends it, if one does."""
    default: list[str] | None = None
    """Of the first parameter, if that is optional."""


class Macros:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.meanings: dict[str, Macro | str] = {"\\bgroup": "{", "\\egroup": "}", "\\begingroup": "{"}
        """A macro, or the token that a command was made equal to."""
        self.meanings["\\endgroup"] = "}"
        self._open: list[bool] = []
        """For each open conditional, whether its `\\else` is to be skipped."""

    def expand(self, macro: Macro) -> None:
        stream, arguments = self._stream, {}
        for number, end in enumerate(macro.ends, 1):
            if number == 1 and macro.default is not None:
                arguments["#1"] = macro.default if (given := stream.option()) is None else given
            else:
                arguments[f"#{number}"] = stream.until(end) if end else stream.argument()
        for token in reversed(macro.body):
            stream.push(arguments.get(token, [token[1:] if token.startswith("##") else token]))

    def obey(self, command: str) -> bool:
        """Carry out a definition or a conditional. False if the command is neither."""
        stream = self._stream
        if command in _DEFINERS:
            stream.skip("s")
            name, macro = stream.name(), self._macro()
            if command != "\\providecommand" or name not in self.meanings:
                self._define(name, macro)
        elif command in ("\\newenvironment", "\\renewenvironment"):
            stream.skip("s")
            name = stream.name()
            self._define(f"\\{name}", self._macro())
            self._define(f"\\end{name}", Macro(stream.argument()))
        elif command in ("\\def", "\\gdef", "\\edef", "\\xdef"):
            name, pattern = stream.name(), stream.until("{")
            following = zip(pattern, [*pattern[1:], "#"], strict=False)
            ends = tuple("" if end[0] == "#" else end for one, end in following if _PARAMETER.fullmatch(one))
            self._define(name, Macro(stream.until("}"), ends))
        elif command in ("\\NewDocumentCommand", "\\RenewDocumentCommand"):
            name, kinds = stream.name(), re.sub(r"\{.*?\}|[\s+]", "", stream.name())
            macro = Macro(stream.argument(), ("",) * len(kinds), [] if kinds[:1] in ("o", "O") else None)
            if re.fullmatch("[oO]?m*", kinds):
                self._define(name, macro)
        elif command in ("\\let", "\\LetLtxMacro"):
            name, _, other = stream.name(), stream.takes("="), stream.name() or "\\relax"
            self._define(name, self.meanings.get(other, other))
        elif command == "\\newif":
            name = stream.name()[3:]
            self.meanings[f"\\if{name}"] = "\\iffalse"
            for value in ("true", "false"):
                self.meanings[f"\\{name}{value}"] = Macro(["\\let", f"\\if{name}", f"\\if{value}"])
        else:
            return self._branch(command)
        return True

    def _macro(self) -> Macro:
        count, default = "".join(self._stream.option() or "0").strip(), self._stream.option()
        return Macro(self._stream.argument(), ("",) * (int(count) if re.fullmatch("[0-9]", count) else 0), default)

    def _define(self, name: str, meaning: Macro | str) -> None:
        """One that uses LaTeX's internals, or loops on a condition, stays unknown. Its arguments are then read."""
        commands = [meaning] if isinstance(meaning, str) else [*filter(is_command, meaning.body)]
        is_loop = name in commands and any(one.startswith("\\if") for one in commands)
        if is_command(name) and name not in KEPT_MEANINGS and not is_loop and not any("@" in one for one in commands):
            self.meanings[name] = meaning

    def _branch(self, command: str) -> bool:
        """Where only TeX could tell which branch is printed, both are read."""
        if command == "\\iffalse" or (command == "\\if" and self._stream.takes("0")):
            self._open += [False] if self._skip_to("\\else", "\\fi") == "\\else" else []
        elif _CONDITIONAL.fullmatch(command):
            self._open.append(command == "\\iftrue")
            self._stream.skip({"\\ifx": "mm", "\\ifdefined": "m"}.get(command, ""))
        elif command == "\\fi" or (command == "\\else" and self._open[-1:] == [True] and self._skip_to("\\fi")):
            del self._open[-1:]
        else:
            return False
        return True

    def _skip_to(self, *ends: str) -> str:
        """Returns the one that came. If none does, nothing is skipped."""
        stack, depth = self._stream.stack, 0
        for count, token in enumerate(reversed(stack), 1):
            if is_command(token):
                meaning = known if isinstance(known := self.meanings.get(token, token), str) else ""
                if meaning in ends and not depth:
                    del stack[-count:]
                    return meaning
                depth += bool(_CONDITIONAL.fullmatch(meaning)) - (meaning == "\\fi")
        self._stream.spend(len(stack))
        return ""
