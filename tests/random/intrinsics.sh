#!/bin/bash
# Compares what each intrinsic gives under minicc and under gcc, in the old encoding and in this machine's best.
#
#     intrinsics.sh BUILD SEED
set -euo pipefail
build=${1:?usage: intrinsics.sh BUILD SEED}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$build/random/intrinsics" "$2" >"$scratch/calls.c"
gcc -w -march=native -o "$scratch/theirs" "$scratch/calls.c"
"$scratch/theirs" | sort >"$scratch/wanted"
for target in -march=x86-64 '-march=native -mno-avx' -march=native; do
    for options in -O0 -O2 '-Os --registers 3' '-O2 --assembler nasm'; do
        "$build/minicc" -w --verify $target $options -o "$scratch/ours" "$scratch/calls.c"
        "$scratch/ours" | sort >"$scratch/got"
        if [ ! -s "$scratch/got" ] || comm -13 "$scratch/wanted" "$scratch/got" | grep .; then
            echo "FAILED: these intrinsics, with $target $options"
            exit 1
        fi
    done
done
echo "intrinsics: $(wc -l <"$scratch/got") calls agree with gcc"
