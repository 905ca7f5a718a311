# The manual tells the truth about the whole of minicc.

# Every block marked `sh` runs, in a folder that has the samples and the files that the examples name. Those that
# need more than minicc, which start with make or parallel, are left to the next test.
test_the_commands_in_the_docs_work() {
    ln -s "$ROOT/samples" .
    mkdir build
    ln -s "$MINICC" build/minicc
    cp samples/hello.c app.c
    cp samples/hello.c tool.c
    printf 'minicc-program 1\nsources app.c\n' >app.program
    awk '/^```/ { is_shell = $0 == "```sh"; is_first = 1; next }
         is_shell && is_first { is_shell = $1 != "make" && $1 != "parallel"; is_first = 0 }
         is_shell' "$ROOT"/README.md "$ROOT"/docs/*.md >commands
    holds commands 'minicc ablate'
    bash -ex -o pipefail commands >/dev/null 2>trace || fail "$(tail trace)"
}

test_the_docs_name_only_targets_and_files_that_exist() {
    cd "$ROOT"
    local targets
    targets=$(make -pn no-such-target 2>/dev/null | sed -n 's/^\([a-zA-Z0-9-]*\):.*/\1/p' || true)
    for target in $(grep -ohE '(^|`)make( [a-z][a-zO0-9-]*)+( +#|`| [A-Z]+=|$)' README.md docs/*.md | grep -oE ' [a-z][a-zO0-9-]*'); do
        grep -qx -e "$target" <<<"$targets" || fail "there is no 'make $target'"
    done
    for file in $(grep -ohE '`(backend|driver|frontend|ir|ml|passes|support|workbench)/[a-z0-9_./-]*`' README.md docs/*.md | tr -d '`'); do
        [ -e "$file" ] || fail "there is no $file"
    done
}
