"""Find the names in preprocessed headers, and have clang answer questions about them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from attrlint.ir.probes import FUNCTION, NUMBER, VARIABLE
from attrlint.model.options import CacheOptions
from attrlint.source.compilers import Finished
from attrlint.source.languages.c.clang import STDIN, Clang, Diagnostic, diagnostics
from attrlint.source.languages.c.functions import DUMP_FLAGS, parameter_names
from attrlint.support.regexes import regex

_IDENTIFIER = regex(r"[^\W\d][\w$]*|\$[\w$]*")
_DIRECTIVE = regex(
    r'^#(?: ([0-9]+) "(.*)"[ 0-9]*|(define|undef) ([\w$]+)(\(?)(.*)|.*)$', re.MULTILINE
)
_LABEL = regex(r'asm_{0,2}\s*\(((?:\s*"[^"\n]*")+)\s*\)')
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_ATTRIBUTE = rf"(?:__\w+|alignas|_Alignas)\s*{_ARGUMENTS}|\[\[.*?\]\]"
_TAG = regex(rf"\b(struct|union)\b\s*(?:(?:{_ATTRIBUTE})\s*)*(\w+)", re.DOTALL)
_BRACE = regex(r"""\bnamespace\s+([\w:]+)[^;{}=]*\{|[{}]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
_DECLARATOR = regex(r"\b([A-Za-z]\w*+)\s*+(?:[(\[;]|__a)")
_KEYWORDS = frozenset({
    "alignas", "alignof", "asm", "bool", "break", "char", "class", "const", "continue", "decltype",
    "double", "else", "enum", "extern", "float", "for", "if", "inline", "int", "long", "noexcept",
    "operator", "return", "short", "signed", "sizeof", "static", "static_assert", "struct",
    "switch", "throw", "typedef", "typeof", "union", "unsigned", "void", "volatile", "while",
})  # fmt: skip
_ESCAPE = regex(rb"\\([0-7]{3}|.)")
_DECORATION = regex(r"^\x01@?(?=.*@[0-9]+$)|@@?[0-9]+$")


class Macro(NamedTuple):
    path: str
    line: int
    # None if it takes arguments.
    body: str | None

    @property
    def may_be_a_number(self) -> bool:
        """Whether its body is safe to probe.

        Anything else could derail the parser, and with it the other probes.
        """
        body = re.sub(r"'(?:\\.|[^'])+'", "0", self.body or "")
        return bool(body) and not set(body) & set('{};"') and body.count("(") == body.count(")")


class Names:
    def __init__(self, preprocessed: str) -> None:
        self.macros: dict[str, Macro] = {}
        # The files that the user named, and their part of the code.
        self.own_files: set[str] = set()
        self._own_code: list[str] = []
        code = "".join(self._read(preprocessed))
        self.identifiers = set(_IDENTIFIER.findall(code))
        self._code = code
        # For each asm label, the names in its declaration.
        self._labelled: defaultdict[str, list[str]] = defaultdict(list)
        for label in _LABEL.finditer(code):
            start = max(code.rfind(end, 0, label.start()) for end in ";{}")
            symbol = "".join(label[1].split('"')[1::2])
            self._labelled[symbol] += _IDENTIFIER.findall(code, start + 1, label.start())[:-1]

    def may_declare(self, symbol: str) -> list[str]:
        """The names that may have a symbol, be it by an asm label or Windows' `@8`."""
        own = [name for name in (symbol, undecorated(symbol)) if name in self.identifiers]
        return [*own, *self._labelled.get(symbol, ()), *self._labelled.get(f"_{symbol}", ())]

    def may_be_own(self) -> set[str]:
        """The names that the named headers themselves may declare as functions or variables."""
        return set(_DECLARATOR.findall("".join(self._own_code))) - _KEYWORDS

    @cached_property
    def tags(self) -> dict[str, str]:
        """`struct` or `union`, for each name that follows one."""
        return {name: keyword for keyword, name in _TAG.findall(self._code)}

    @cached_property
    def namespaces(self) -> dict[str, str]:
        """The C++ namespace, such as `a::b`, in which each name is first written."""
        found: dict[str, str] = {}
        if "namespace" in self.identifiers:
            around, start = [""], 0
            for brace in _BRACE.finditer(self._code):
                for name in _IDENTIFIER.findall(self._code, start, brace.start()):
                    found.setdefault(name, around[-1])
                start = brace.end()
                if brace[0].endswith("{"):
                    around.append("::".join(filter(None, (around[-1], brace[1]))))
                elif brace[0] == "}" and len(around) > 1:
                    around.pop()
        return found

    def may_be_a_number(self, name: str) -> bool:
        macro = self.macros.get(name)
        return macro.may_be_a_number if macro else name in self.identifiers

    def _read(self, text: str) -> list[str]:
        """Note the macros, and return the text between the directives."""
        code, path, line, end = [], "", 1, 0
        for match in _DIRECTIVE.finditer(text):
            code.append(text[end : match.start()])
            line, end = line + code[-1].count("\n"), match.end()
            number, file, verb, name, parenthesis, body = match.groups()
            if path in self.own_files:
                self._own_code.append(code[-1])
            if number:
                if path == STDIN and not file.startswith("<"):
                    self.own_files.add(_unescaped(file))
                path, line = _unescaped(file), int(number) - 1
            elif verb == "undef":
                self.macros.pop(name, None)
            elif verb and not path.startswith("<"):
                self.macros[name] = Macro(path, line, None if parenthesis else body.strip())
        return [*code, text[end:]]


def undecorated(symbol: str) -> str:
    """A symbol without the `@8` of 32-bit Windows, which clang writes and rustc leaves to LLVM."""
    return _DECORATION.sub("", symbol)


def _unescaped(path: str) -> str:
    def byte(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        return bytes([int(code, 8)]) if len(code) == 3 else {b"t": b"\t"}.get(code, code)

    encoding = ("utf-8", "surrogateescape")
    return _ESCAPE.sub(byte, path.encode(*encoding)).decode(*encoding)


_EMIT = ("-S", "-emit-llvm", "-O0", "-g", "-fstandalone-debug", "-fno-debug-macro", "-fno-lto")


class Question(NamedTuple):
    """`name` is an identifier that the headers themselves spell, or a callback's type."""

    topic: Literal["value", "address", "place", "typedef", "struct", "union", "callback"]
    name: str
    namespace: str = ""


class Answers(NamedTuple):
    # Its probes are numbered by their index among the questions.
    ir: str
    # Where each name is declared, whatever it is.
    places: dict[str, Diagnostic]
    # The names of each function's parameters.
    labels: dict[str, tuple[str, ...]]


def ask_with_cache(
    cache: CacheOptions | None, clang: Clang, preprocessed: str, questions: Sequence[Question]
) -> Answers:
    """clang's answers, which are kept for as long as the preprocessor's output stays the same."""
    if cache is None:
        return ask(clang, questions)
    from attrlint.cache.results import Results, key_of

    results = Results(cache, Answers, "header probe")
    # Preprocessing loses the columns.
    contents = [(file, Path(file).read_bytes()) for file in clang.files]
    key = key_of(
        clang.identity(), clang.command, str(Path.cwd()), preprocessed, contents, questions
    )
    answers: Answers | None = results.load(key)
    if answers is None:
        results.save(key, answers := ask(clang, questions))
    return answers


def ask(clang: Clang, questions: Sequence[Question]) -> Answers:
    """Have clang answer the questions.

    A first run finds the places, by clashing with each name, and what cannot be asked.
    """
    asked = dict(enumerate(questions))
    has_places = any(question.topic == "place" for question in questions)
    first = clang.run(DUMP_FLAGS, _source(asked)) if has_places else Finished(True, "", "")
    refusals = _refusals(clang, asked, first)
    places = {
        asked[number].name: notes[0]
        for number, notes in refusals.items()
        if asked[number].topic == "place" and notes
    }
    asked = {number: question for number, question in asked.items() if question.topic != "place"}
    while True:
        asked = {number: question for number, question in asked.items() if number not in refusals}
        done = clang.run(_EMIT, _source(asked))
        if done.succeeded:
            return Answers(done.output, places, parameter_names(first.output))
        refusals = _refusals(clang, asked, done)


def questions_about(
    names: Names, addresses: Iterable[str], values: Iterable[str], types: Iterable[Question]
) -> list[Question]:
    """The questions about some names.

    Values come first, since the other questions undefine their macros.
    """
    addresses, values = sorted(set(addresses)), sorted(set(values))
    questions = [
        *(Question("value", name) for name in values),
        *(Question("address", name) for name in addresses),
        *sorted(set(types)),
        *(Question("place", name) for name in sorted({*addresses, *values})),
    ]
    return [
        question._replace(namespace=names.namespaces.get(question.name, ""))
        for question in questions
    ]


def _source(asked: dict[int, Question]) -> str:
    return "".join(line + "\n" for item in asked.items() for line in _lines(*item))


def _lines(number: int, question: Question) -> Iterator[str]:
    """The two lines of the probe that ask one question."""
    yield "" if question.topic in ("value", "callback") else f"#undef {question.name}"
    probe = _probe(number, question)
    yield (
        f'namespace {question.namespace} {{ extern "C" {{ {probe} }} }}'
        if question.namespace
        else probe
    )


def _probe(number: int, question: Question) -> str:
    """The code that asks a question, which is both C and C++."""
    name = question.name
    if question.topic == "place":
        return f"enum {{ {name} }};"
    if question.topic == "callback":
        own = Question("address", f"attrlint_callback_{number}")
        spelled = re.sub(r"\bva_list\b", "__builtin_va_list", name)
        return f"extern __typeof__(*({spelled})0) {own.name}; {_probe(number, own)}"
    if question.topic == "address":
        return (
            f"void *{FUNCTION}{number}(void) "
            f"{{ __typeof__({name}) *{VARIABLE} = &{name}; return (void *){VARIABLE}; }}"
        )
    if question.topic != "value":
        spelled = f"{question.topic} {name}".removeprefix("typedef ")
        return (
            f"void *{FUNCTION}{number}(void) {{ {spelled} *{VARIABLE} = "
            f"({spelled} *){FUNCTION}{number}; return (void *){VARIABLE}; }}"
        )
    # `|` takes only integers. The size is negated for a negative value.
    return (
        f"enum {{ {NUMBER}check_{number} = !(({name}) | 0) }}; "
        f"long long {NUMBER}{number} = (long long)({name}), "
        f"{NUMBER}size_{number} = (({name}) < 0 ? -1 : 1) * (int)sizeof({name});"
    )


def _refusals(
    clang: Clang, asked: dict[int, Question], done: Finished
) -> dict[int, list[Diagnostic]]:
    """The questions that gave an error, each with the notes that point into the headers."""
    numbers, first_line = list(asked), clang.includes.count("\n") + 1
    refusals: dict[int, list[Diagnostic]] = {}
    notes: list[Diagnostic] = []
    for diagnostic in diagnostics(done.messages):
        index = (diagnostic.line - first_line) // 2
        if not diagnostic.is_error:
            if not diagnostic.path.startswith("<"):
                notes.append(diagnostic)
        elif diagnostic.path == STDIN and 0 <= index < len(numbers):
            notes = refusals.setdefault(numbers[index], [])
        else:
            raise clang.failure(_without_probe(clang, done))
    if not (done.succeeded or refusals):
        raise clang.failure(done)
    return refusals


def _without_probe(clang: Clang, done: Finished) -> Finished:
    """The headers' own errors, which those of a probe would hide."""
    alone = clang.run(["-fsyntax-only"])
    return done if alone.succeeded else alone
