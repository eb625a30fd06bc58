"""Ask clang about some names. Each question is one line of C, so that an error names it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from attrlint.ir.probes import FUNCTION, NUMBER, VARIABLE
from attrlint.model.options import CacheOptions
from attrlint.readers.headers.clang import STDIN, Clang, Diagnostic, diagnostics
from attrlint.readers.tools import Finished

_EMIT = ("-S", "-emit-llvm", "-O0", "-g", "-fstandalone-debug", "-fno-debug-macro", "-fno-lto")


class Question(NamedTuple):
    """`name` is an identifier that the headers themselves spell."""

    topic: Literal["value", "address", "place", "typedef", "struct", "union"]
    name: str


class Answers(NamedTuple):
    # Its probes are numbered by their index among the questions.
    ir: str
    # Where each name is declared, whatever it is.
    places: dict[str, Diagnostic]


def ask_with_cache(
    cache: CacheOptions | None, clang: Clang, preprocessed: str, questions: Sequence[Question]
) -> Answers:
    """clang's answers, which are kept for as long as the preprocessor's output stays the same."""
    if cache is None:
        return ask(clang, questions)
    from attrlint.cache.keys import key_of
    from attrlint.cache.results import Results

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
    """A first run finds the places, by clashing with each name, and what cannot be asked."""
    asked = dict(enumerate(questions))
    refusals = _refusals(clang, asked, clang.run(["-fsyntax-only"], _source(asked)))
    places = {
        asked[number].name: notes[0]
        for number, notes in refusals.items()
        if asked[number].topic == "place" and notes
    }
    asked = {number: each for number, each in asked.items() if each.topic != "place"}
    while True:
        asked = {number: each for number, each in asked.items() if number not in refusals}
        done = clang.run(_EMIT, _source(asked))
        if done.succeeded:
            return Answers(done.output, places)
        refusals = _refusals(clang, asked, done)


def questions_about(
    addresses: Iterable[str], values: Iterable[str], types: Iterable[Question]
) -> list[Question]:
    """Values come first, since the other questions undefine their macros."""
    addresses, values = sorted(set(addresses)), sorted(set(values))
    return [
        *(Question("value", name) for name in values),
        *(Question("address", name) for name in addresses),
        *sorted(set(types)),
        *(Question("place", name) for name in sorted({*addresses, *values})),
    ]


def _source(asked: dict[int, Question]) -> str:
    return "".join(line + "\n" for item in asked.items() for line in _lines(*item))


def _lines(number: int, question: Question) -> Iterator[str]:
    """Two for each question."""
    name = question.name
    yield "" if question.topic == "value" else f"#undef {name}"
    if question.topic == "place":
        yield f"enum {{ {name} }};"
    elif question.topic == "address":
        yield (
            f"void *{FUNCTION}{number}(void) "
            f"{{ __typeof__({name}) *{VARIABLE} = &{name}; return (void *){VARIABLE}; }}"
        )
    elif question.topic != "value":
        spelled = f"{question.topic} {name}".removeprefix("typedef ")
        yield (
            f"void *{FUNCTION}{number}(void) {{ {spelled} *{VARIABLE} = "
            f"(void *){FUNCTION}{number}; return (void *){VARIABLE}; }}"
        )
    else:
        # `|` takes only integers. The size is negated for a negative value.
        yield (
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
    for each in diagnostics(done.messages):
        index = (each.line - first_line) // 2
        if not each.is_error:
            if not each.path.startswith("<"):
                notes.append(each)
        elif each.path == STDIN and 0 <= index < len(numbers):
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
