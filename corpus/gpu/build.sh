#!/bin/sh
# Compile the demos to IR. Usage: build.sh [OUTPUT_DIR [CLANG_FLAG...]]
set -eu
out=$(cd "${1:-$(dirname "$0")}" && pwd)
[ $# -eq 0 ] || shift
cd "$(dirname "$0")"
common="--cuda-device-only -O2 -g -fdebug-compilation-dir=. -fuse-cuid=none -S -emit-llvm"

for source in *.cu; do
  clang-22 -x cuda $common -nocudainc -nocudalib --cuda-gpu-arch=sm_89 --cuda-feature=+ptx88 \
    -Wno-unknown-cuda-version "$@" "$source" -o "$out/${source%.cu}.ll"
done
for source in *.hip; do
  clang-22 -x hip $common -nogpuinc -nogpulib --offload-arch=gfx90a -fgpu-rdc \
    "$@" "$source" -o "$out/${source%.hip}.ll"
done
