"""A front end that knows nothing of any target, and only follows `attrlint lower`.

    attrlint lower --header prototypes.h --target TRIPLE --format json | python3 follow.py

For each function NAME it writes `void call_NAME(void **arguments, void *result)`, which calls
NAME with the values that `arguments` points to, and leaves what it returns at `result`.
"""

import json
import sys
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]

# The last piece of a value may be wider than the bytes that are left.
SPARE_BYTES = 16


def module(document: Json, extra: Sequence[str] = ()) -> str:
    """`document` is for one target. `extra` is what a variadic function gets for its `...`."""
    [target] = document["targets"]
    lines = [
        f'target datalayout = "{target["data_layout"]}"',
        f'target triple = "{target["triple"]}"',
        "declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)",
    ]
    for function in document["functions"]:
        lines += [function["declaration"], Caller(function, extra).text]
    if target["abi"]:
        lines += [
            "!llvm.module.flags = !{!0}",
            f'!0 = !{{i32 1, !"target-abi", !"{target["abi"]}"}}',
        ]
    return "\n".join(lines) + "\n"


class Caller:
    def __init__(self, function: Json, extra: Sequence[str]) -> None:
        self.function = function
        self.lines: list[str] = []
        # One for each IR parameter. Any that no piece names is padding, and stays zero.
        self.operands = ["zeroinitializer"] * len(function["ir_parameters"])
        for number, value in enumerate(function["parameters"]):
            slot = self.compute(f"getelementptr ptr, ptr %arguments, i32 {number}")
            given, copy = self.compute(f"load ptr, ptr {slot}"), self.room_for(value)
            self.copy(value, given, copy)
            self.pack(value, copy)
        result = function["result"]
        room = self.room_for(result)
        if result["passing"] == "sret":
            self.pack(result, room)
        call = self.call(extra if function["variadic"] else ())
        if result["passing"] == "direct":
            self.unpack(result, self.compute(call), room)
        else:
            self.lines.append(call)
        self.copy(result, room, "%result")

    @property
    def text(self) -> str:
        head = f"define void @call_{self.function['name']}(ptr %arguments, ptr %result) {{"
        return "\n  ".join([head, *self.lines, "ret void"]) + "\n}"

    def pack(self, value: Json, address: str) -> None:
        """Make the operands that carry a C value which lies in memory."""
        for piece in value["pieces"]:
            index, operand = piece["parameter"] - 1, address
            if value["passing"] == "direct":
                at = self.compute(f"getelementptr i8, ptr {address}, i32 {piece['offset']}")
                operand = self.compute(f"load {piece['type']}, ptr {at}, align 1")
            if piece["indices"]:
                whole = f"{self.function['ir_parameters'][index]['type']} {self.operands[index]}"
                operand = self.compute(
                    f"insertvalue {whole}, {piece['type']} {operand}, {listed(piece['indices'])}"
                )
            self.operands[index] = operand

    def unpack(self, value: Json, returned: str, address: str) -> None:
        for piece in value["pieces"]:
            scalar = returned
            if piece["indices"]:
                whole = f"{self.function['ir_result']['type']} {returned}"
                scalar = self.compute(f"extractvalue {whole}, {listed(piece['indices'])}")
            at = self.compute(f"getelementptr i8, ptr {address}, i32 {piece['offset']}")
            self.lines.append(f"store {piece['type']} {scalar}, ptr {at}, align 1")

    def call(self, extra: Sequence[str]) -> str:
        """The call repeats the declaration's convention and attributes."""
        function = self.function
        result, parameters = function["ir_result"], function["ir_parameters"]
        types = [each["type"] for each in parameters]
        if function["variadic"]:
            types.append("...")
        arguments = [
            " ".join([each["type"], *each["attributes"], operand])
            for each, operand in zip(parameters, self.operands, strict=True)
        ]
        head = " ".join([function["convention"], *result["attributes"], result["type"]])
        return (
            f'call {head} ({listed(types)}) @"{function["symbol"]}"({listed([*arguments, *extra])})'
        )

    def room_for(self, value: Json) -> str:
        align = max(value["align"], SPARE_BYTES)
        return self.compute(f"alloca [{value['size'] + SPARE_BYTES} x i8], align {align}")

    def copy(self, value: Json, source: str, destination: str) -> None:
        operands = f"ptr {destination}, ptr {source}, i32 {value['size']}, i1 false"
        self.lines.append(f"call void @llvm.memcpy.p0.p0.i32({operands})")

    def compute(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


if __name__ == "__main__":
    sys.stdout.write(module(json.load(sys.stdin)))
