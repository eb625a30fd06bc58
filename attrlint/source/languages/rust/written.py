"""Give rustc's types what its debug info drops: aliases, parameters' names, places and `repr`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from attrlint.model.crates import Path
from attrlint.model.findings import Location
from attrlint.model.source_types import Member, SourceType
from attrlint.source.languages.rust.items import Alias, Field, Items, Record, fields_of
from attrlint.source.languages.rust.sources import Sources
from attrlint.source.languages.rust.syntax import (
    Tokens,
    abi_before,
    as_written,
    at,
    find,
    split,
    without_prefix,
)

_STANDARD = ("core", "alloc", "std")


class Written:
    def __init__(self, items: Items, sources: Sources, convention: Callable[[str], str]) -> None:
        self._items, self._sources, self._convention = items, sources, convention
        self._open_aliases: list[Alias] = []
        # For each module, the paths that it has spelled out, by their last name.
        self.spellings: defaultdict[Path, dict[str, str]] = defaultdict(dict)

    def complete(self, named: Iterable[SourceType], crate_name: str) -> None:
        """Records and enums are changed in place, since other types point to them."""
        for of in named:
            if of.scope[:1] == (crate_name,) and (record := self._record(of)):
                self._complete(of, record)
            elif of.is_record and (not of.scope or of.scope[0] in _STANDARD):
                # Tuples, slices and the like. Of another crate's types, `repr` is not known.
                of.has_fixed_layout = not of.bits or of.wrapped is not None

    def restored(self, of: SourceType, written: Tokens, path: Path) -> SourceType:
        """The same type, spelled as in the module `path`. An odd spelling leaves it as it is."""
        first, arguments = at(written, 0), find(written, 0, "<")
        if of.kind == "function":
            return self._function(of, written, path)
        if first.text == "*" and of.kind == "pointer":
            return replace(of, inner=self.restored(of.target, written[2:], path))
        if first.text == "&" and of.kind == "pointer":
            rest = [token for token in written[1:] if token.text != "mut" and token.text[0] != "'"]
            return replace(of, inner=self.restored(of.target, rest, path))
        if first.text == "[" and of.kind == "array":
            element = first.inner[: find(first.inner, 0, ";")]
            return replace(of, inner=self.restored(of.target, element, path))
        if of.is_wrapper and arguments < len(written) and written[arguments - 1].text == of.name:
            (inner, *_) = split(written[arguments + 1 : -1], ",")
            return replace(of, inner=self.restored(of.target, inner, path))
        if of.kind == "pointer" and (keyword := find(written, 0, "fn")) < len(written):
            # Debug info for MSVC leaves it out.
            convention = of.target.convention or self._convention(abi_before(written[:keyword]))
            target = replace(of.target, convention=convention)
            return replace(of, inner=self.restored(target, written, path))
        names = [token.name for token in written if token.text != "::"]
        if not (names and all(map(str.isidentifier, names))):
            return of
        self.spellings[path].setdefault(names[-1], as_written(written))
        return of if names[-1] == of.name else self._aliased(of, names, path)

    def _function(self, of: SourceType, written: Tokens, path: Path) -> SourceType:
        index = find(written, find(written, 0, "fn"), "(")
        listed = map(without_prefix, split(at(written, index).inner, ","))
        params = [tokens for tokens in listed if tokens and tokens[-1].text != "..."]
        if index == len(written) or len(params) != len(of.params):
            return of
        labels, types = [], []
        texts = [as_written(written[: find(written, 0, "fn")]), as_written(written[index + 2 :])]
        for param, param_type in zip(params, of.params, strict=True):
            colon = find(param, 0, ":") % len(param)
            labels.append(at(param, colon - 1).text if colon == 1 or param[0].text == "mut" else "")
            types.append(self.restored(param_type, param[colon + 1 :] if colon else param, path))
            texts.append(as_written(param))
        result = self.restored(of.target, written[index + 2 :], path)
        return replace(
            of, inner=result, params=tuple(types), labels=tuple(labels), written=tuple(texts)
        )

    def _aliased(self, of: SourceType, names: Sequence[str], path: Path) -> SourceType:
        alias, place = self._alias(names, path), None
        if alias and alias not in self._open_aliases:
            self._open_aliases.append(alias)
            of = self.restored(of, alias.written, alias.scope.path)
            self._open_aliases.pop()
            place = self._sources.item("type", (*alias.scope.path, alias.name))
        return SourceType(
            "alias",
            names[-1],
            ("crate", *alias.scope.path) if alias else (),
            bits=of.bits,
            align=of.align,
            inner=of,
            place=place,
            holds_address=of.holds_address,
        )

    def _alias(self, names: Sequence[str], path: Path) -> Alias | None:
        """Imports are not followed, so a name must be the module's own, or the only one."""
        name, route = names[-1], [n for n in names[:-1] if n not in ("crate", "self", "super")]
        found = self._items.aliases.get(name, [])
        if route and route[0] not in self._items.modules:
            return None
        if len(found) > 1:
            tail = tuple(route) or path
            found = [record for record in found if record.scope.path[-len(tail) :] == tail]
        return found[0] if len(found) == 1 else None

    def _record(self, of: SourceType) -> Record | None:
        found = self._items.records.get(of.name.partition("<")[0], [])
        fitting = (record for record in found if is_within(record.scope.path, of.scope[1:]))
        return max(fitting, key=lambda record: len(record.scope.path), default=None)

    def _complete(self, of: SourceType, record: Record) -> None:
        path = (*record.scope.path, record.name)
        of.place = self._sources.item("type", path)
        is_fixed = bool(record.reprs - {"packed", "align", "Rust", "(", ","})
        of.has_fixed_layout = is_fixed or not of.bits
        if record.keyword == "enum":
            of.variants = tuple(self._variant(variant, record, of.place) for variant in of.variants)
        else:
            of.members = tuple(
                self._member(member, record.fields, path)._replace(
                    place=self._member_place(path, member.name, of.place)
                )
                for member in of.members
            )

    def _member(self, member: Member, fields: Mapping[str, Field], owner: Path) -> Member:
        written = fields[member.name].written if member.name in fields else ()
        return member._replace(type=self.restored(member.type, written, owner[:-1]))

    def _variant(self, variant: Member, enum: Record, owner: Location | None) -> Member:
        path, fields = (
            (*enum.scope.path, enum.name),
            fields_of(at(enum.variants.get(variant.name, ()), 0)),
        )
        members = tuple(self._member(member, fields, path) for member in variant.type.members)
        place = self._member_place(path, variant.name, owner)
        return variant._replace(type=replace(variant.type, members=members), place=place)

    def _member_place(self, path: Path, name: str, owner: Location | None) -> Location | None:
        listed = name[2:] if name[2:].isdecimal() and name.startswith("__") else name
        return owner and self._sources.member((*path, listed), owner)


def is_within(path: Path, scope: Sequence[str]) -> bool:
    """Debug info also names the `impl` blocks, closures and constants around an item."""
    remaining = iter(scope)
    return all(name in remaining for name in path)
