"""Writes C that restates our headers' functions, and prints their layouts and constants.

Built against NVIDIA's headers, it must compile and print the same. Input is Clang's JSON tree.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]

# What cuport keeps of earlier versions, and refused functions that lack their argument types.
NOT_IN_CUDA_13 = {
    "textureReference",
    "surfaceReference",
    "cudaDeviceProp.clockRate",
    "cudaDeviceProp.deviceOverlap",
    "cudaDeviceProp.kernelExecTimeoutEnabled",
    "cudaDeviceProp.computeMode",
    "cudaDeviceProp.maxTexture1DLinear",
    "cudaDeviceProp.memoryClockRate",
    "cudaDeviceProp.singleToDoublePrecisionPerfRatio",
    "cudaDeviceProp.cooperativeMultiDeviceLaunch",
    "cudaDeviceProp.reserved",
}
LOOSE_FUNCTIONS = ("External", "cudaBind", "cudaUnbind")


def members(node: Node, kind: str) -> list[str]:
    inner = node.get("inner", [])
    return [each["name"] for each in inner if each["kind"] == kind and "name" in each]


def expressions(node: Node) -> Iterator[str]:
    """Those whose values make up the binary interface of one declaration."""
    name = node.get("name", "")
    if node["kind"] == "EnumDecl":
        yield from (each for each in members(node, "EnumConstantDecl") if each[:2] in ("cu", "CU"))
    elif node["kind"] == "RecordDecl" and node.get("completeDefinition") and name[:1].isalpha():
        if name in NOT_IN_CUDA_13:
            return
        record = f"{node['tagUsed']} {name}"
        yield f"sizeof({record})"
        yield f"_Alignof({record})"
        for field in members(node, "FieldDecl"):
            if f"{name}.{field}" not in NOT_IN_CUDA_13:
                yield f"offsetof({record}, {field})"
                yield f"sizeof((({record} *)0)->{field})"


def main() -> None:
    declarations: list[Node] = json.load(sys.stdin)["inner"]
    print("#include <stddef.h>\n#include <stdio.h>")
    for node in declarations:
        name = node.get("name", "")
        # In C, NVIDIA's headers give most types only a tag.
        is_our_type = node["kind"] == "TypedefDecl" and name.startswith("cuda")
        if is_our_type and node["type"]["qualType"].endswith(f" {name}"):
            print(f"typedef {node['type']['qualType']} {name};")
        if node["kind"] == "FunctionDecl" and name.startswith("cu"):
            if not any(part in name for part in LOOSE_FUNCTIONS):
                print(f"__typeof__({node['type']['qualType']}) {name};")
            print(f'void {name}_symbol(void) __asm__("{name}");')
            print(f"void (*volatile use_{name})(void) = {name}_symbol;")
    print("int main(void) {")
    for node in declarations:
        for expression in expressions(node):
            print(f'  printf("{expression} = %lld\\n", (long long){expression});')
    print("}")


main()
