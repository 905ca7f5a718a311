#!/bin/bash
# Runs one test case, which is a function of this file and its arguments, and prints `ok` or `not ok` with the reason.
# The case starts in an empty folder, with `minicc` in PATH, and fails at its first failing command.

# ---- For the scripts in tests/command

fail() { echo "$*" >&2; touch "$FAILED"; exit 1; }

# status N COMMAND...: the command exits with status N. What it prints is left in ./stdout and ./stderr.
status() {
    local wanted=$1 got=0
    shift
    "$@" >stdout 2>stderr || got=$?
    [ $got = "$wanted" ] || fail "'$*' exited with $got, not $wanted: $(cat stderr)"
}

# holds FILE TEXT, lacks FILE TEXT
holds() { { [ -n "$2" ] && grep -qF -e "$2" "$1"; } || fail "$1 lacks '$2': $(head -c 2000 "$1")"; }
lacks() { present "$1"; ! grep -qF -e "$2" "$1" || fail "$1 holds '$2'"; }

# prints TEXT COMMAND...: the command succeeds and prints exactly that.
prints() {
    local wanted=$1
    shift
    status 0 "$@"
    [ "$(cat stdout)" = "$wanted" ] || fail "'$*' printed '$(cat stdout)', not '$wanted'"
}

# refuses N TEXT COMMAND...: the command exits with status N and says why.
refuses() {
    local wanted=$1 text=$2
    shift 2
    status "$wanted" "$@"
    holds stderr "$text"
}

present() { [ -e "$1" ] || fail "there is no $1"; }
differ() { present "$1"; present "$2"; ! cmp -s "$1" "$2" || fail "$1 and $2 are the same"; }
absent() { [ ! -e "$1" ] || fail "$1 exists"; }

# cell FILE KEY COLUMN: a cell of the CSV row that holds the key.
cell() {
    awk -F, -v key="$2" -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
        NR > 1 && column && index($0, key) { print $column; found = 1; exit }
        END { exit !found }' "$1" || fail "$1 has no cell for '$2' and '$3'"
}

# Passes its input on, and fails if there is none: for the list of a loop.
some() { grep . || fail "a list is empty"; }

below() {
    local number='^-?[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?$'
    [[ $# = 2 && $1 =~ $number && $2 =~ $number ]] || fail "below needs two numbers, and has: $*"
    awk -v a="$1" -v b="$2" 'BEGIN { exit !(a + 0 < b + 0) }' || fail "$1 is not below $2"
}

# ---- The kinds of case

check_script() {
    # shellcheck source=/dev/null
    . "$ROOT/$1"
    "$2"
}

# The first line names the passes. UPDATE=1 writes the expected text, which is then to be read with care.
check_passes() {
    local expected=$ROOT/${1%.ir}.expected passes
    passes=$(sed -n '1s/^; passes: *//p' "$ROOT/$1")
    minicc opt - --verify --policy all=hand --passes "$passes" $(sed -n 's/^; flags: //p' "$ROOT/$1") <"$ROOT/$1" >whole.ir
    sed '1,2d; 3{/^$/d}' whole.ir >result.ir
    [ -z "${UPDATE:-}" ] || cp result.ir "$expected"
    diff -u "$expected" result.ir
}

# A line `// flags: ...` gives a source more options.
flags_of() { sed -n 's|^// flags: ||p' "$1" | tr -d '\r'; }

check_program() {
    local options
    case $2 in
    O0) options="-O0 --verify" ;;
    O*) options=-$2 ;;
    random) options="--policy all=random --verify --seed ${SEED:-1}" ;;
    fast) options="-O3 -march=native -ffast-math --verify" ;;
    nasm) options="--assembler nasm" ;;
    *) options="--policy regalloc=$2 --verify" ;;
    esac
    (cd "$(dirname "$ROOT/$1")" && minicc -w $options "$(basename "$1")" $(flags_of "$ROOT/$1") -o "$OLDPWD/program")
    ./program </dev/null >output || fail "the program exited with status $?"
    diff "$ROOT/${1%.c}.out" output
}

check_interpreted() {
    for level in -O0 -O2; do
        env -C "$(dirname "$ROOT/$1")" minicc run --interpret -w $level "$(basename "$1")" $(flags_of "$ROOT/$1") >output
        diff "$ROOT/${1%.c}.out" output
    done
}

# Each line with `// error: words` or `// warning: words` gets such a message with those words, and no other line gets an error.
check_diagnostics() {
    local name wanted=0
    name=$(basename "$1")
    ! grep -qa '// error:' "$ROOT/$1" || wanted=1
    status $wanted env -C "$(dirname "$ROOT/$1")" minicc -Wall -c "$name" $(flags_of "$ROOT/$1") -o "$PWD/result.o"
    [ $wanted = 0 ] || absent result.o
    awk -v name="$name" '
        FILENAME == "stderr" {
            if (split($0, part, ":") < 5 || part[1] != name) next
            messages[part[2], part[4]] = messages[part[2], part[4]] $0
            if (part[4] == " error") unexpected[part[2]] = $0
            next
        }
        match($0, /\/\/ (error|warning): /) {
            kind = substr($0, RSTART + 2, RLENGTH - 4)
            words = substr($0, RSTART + RLENGTH)
            if (!index(messages[FNR, kind], words)) { print "line " FNR " lacks the" kind " \"" words "\""; failed = 1 }
            if (kind == " error") delete unexpected[FNR]
        }
        END {
            for (line in unexpected) { print "unexpected: " unexpected[line]; failed = 1 }
            exit failed
        }' stderr "$ROOT/$1" || fail "$(cat stderr)"
}

# ---- One case

run_case() {
    set -eE -o pipefail
    # The shell ignores the status of $(...) and <(...) in a command's arguments, so a failure also leaves a mark.
    trap 'echo "failed: $BASH_COMMAND" >&2; touch "$FAILED"' ERR
    "$@"
    [ -z "$(ls -A "$TMPDIR"; find . -name '.minicc-*')" ] || fail "a temporary file was left behind"
}

if [ "$1" = run_case ]; then
    "$@"
    exit
fi
harness=$(realpath "$0")
folder=$(mktemp -d "$WORK/case-XXXXXX")
mkdir "$folder"/{bin,tmp,work}
ln -s "$MINICC" "$folder/bin/minicc"
if env -C "$folder/work" PATH="$folder/bin:$PATH" TMPDIR="$folder/tmp" FAILED="$folder/failed" \
    timeout "${TIME_LIMIT:-300}" "$harness" run_case "$@" </dev/null >"$folder/log" 2>&1 && [ ! -e "$folder/failed" ]; then
    echo "ok - ${*:2}"
else
    printf 'not ok - %s\n%s\n' "${*:2}" "$(head -n 40 "$folder/log" | cut -c 1-300 | sed 's/^/    /')"
fi
rm -rf "$folder"
