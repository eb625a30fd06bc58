"""What advice may draw on: the crate's own types for the headers', as the comparison found them."""

from attrlint.model.declarations import Declaration
from attrlint.model.source_types import SourceType
from attrlint.source.bindings import Bindings
from attrlint.source.difference import blame
from attrlint.source.language import Use
from attrlint.source.languages.rust.translation import Vocabulary


def vocabulary_of(bindings: Bindings, declared: Declaration) -> Vocabulary:
    comparison = bindings.comparison

    def agrees(own: SourceType, expected: SourceType, use: Use) -> bool:
        return not comparison.outside_records(own, expected, use)

    def may_stay(own: SourceType, expected: SourceType, use: Use) -> bool:
        differences = comparison.outside_records(own, expected, use)
        return all(blame(difference, declared, declared).item for difference in differences)

    namesakes = {expected: own for own, expected in bindings.namesakes.items()}
    return Vocabulary(bindings.crate.text, comparison.counterparts | namesakes, agrees, may_stay)
