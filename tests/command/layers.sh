# The shape of the source tree.

# includes_only FOLDER OTHERS...: the folder includes nothing of minicc but itself and the others.
includes_only() {
    local allowed
    allowed=$(IFS='|'; echo "$*")
    cd "$ROOT"
    present "$1"
    ! grep -rnE '^ *# *include *"' "$1" | grep -vE "include *\"($allowed)/" || fail "$1 may include only $*"
}

test_includes_point_one_way() {
    (includes_only support)
    (includes_only ir support)
    (includes_only ml support)
    (includes_only frontend ir support)
    (includes_only passes ir ml support runtime)
    (includes_only backend ir ml support)
}

test_only_the_table_of_commands_knows_the_workbench() {
    prints "$ROOT/driver/main.c" grep -rl 'include "workbench/' "$ROOT/driver"
}

test_every_pass_has_a_test() {
    minicc opt --help | sed -n '/The passes/,/^$/s/^  \([a-z0-9_]\+\) .*/\1/p' >passes
    holds passes mem2reg
    for pass in $(cat passes); do ls "$ROOT/tests/passes/$pass"_*.ir >/dev/null; done
}

test_nothing_depends_on_the_order_of_opcodes() {
    cd "$ROOT"
    local row='\b(OP|M|IR)_[A-Z0-9_]+\b'
    ! grep -rnE --include='*.[ch]' "(<|>|<=|>=|\+|-) $row|$row (<|>|<=|>=|\+|-|\^) " ir frontend passes backend ml driver |
        grep -vE '_COUNT\b|IR_TEXT_VERSION|^[^:]*:[0-9]+: *//' || fail "make these a column of the table"
}
