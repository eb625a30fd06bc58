"""The one place where a difference becomes words: what differs, what that does, and what to do."""

from attrlint.abi.wording.advice import advice
from attrlint.abi.wording.places import particulars
from attrlint.abi.wording.reasons import reason
from attrlint.abi.wording.statements import change_statement, statement

__all__ = ["advice", "change_statement", "particulars", "reason", "statement"]
