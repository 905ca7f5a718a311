# The control-flow graph.
. "$ROOT/tests/page/browser.sh"

explain_switch() { explain 'view=Control+flow&step=early.predict.1' "$PAGE_TESTS/switch.c"; }
WIDTH='boxOf(one("svg")).width'

test_the_graph_has_every_block_apart_with_chances_and_heat() {
    explain 'function=quick_sort&view=Control+flow' "$SORT"
    for step in predict rotate layout; do
        click '.rail .item' $step
        expect 'find(".node").length === find(".step .label:not(.removed)").length'
        expect '!overlap(find(".node rect, .chance")) && find(".edge.back").length >= 3'
        expect 'new Set(textOf(".chance")).size > 4'
        expect 'new Set(find(".node rect").map(node => getComputedStyle(node).fill)).size > 4'
        [ $step = layout ] || expect 'areChancesBesideTargets()'
    done
}

test_each_chance_of_a_switch_is_beside_its_target_and_can_be_read() {
    explain_switch
    expect 'find(".chance").length === 27 && areChancesBesideTargets()'
    expect '!overlap(find(".node rect, .chance")) && find(".chance").every(label => pixelsOf(label) >= 10)'
}

test_a_switch_is_about_as_wide_as_its_pane() {
    explain_switch
    expect "$WIDTH < 1.3 * boxOf(one('.graph')).width"
}

# zooms click|choose
zooms() {
    explain_switch
    expect '!find(".node").every(isInSight)'
    "$1" '.graph .button' Fit
    expect 'find(".node").every(isInSight)'
    look "$WIDTH"
    local fitted=$value
    "$1" '.graph .button' +
    expect "$WIDTH > 1.2 * $fitted"
    "$1" '.graph .button' −
    expect "$WIDTH < 1.01 * $fitted"
}

test_the_mouse_zooms_and_fits() { zooms click; }
test_the_keyboard_zooms_and_fits() { zooms choose; }

test_the_wheel_zooms_and_a_drag_moves_the_graph() {
    explain_switch
    look "$WIDTH"
    mouse mouseWheel 1040 140 '"deltaX":0,"deltaY":-300,"modifiers":2'
    expect "$WIDTH > 1.5 * $value && isInSight(one('.node[data-name=b1]'))"
    look 'scrollOf(".graph")'
    drag 812 200 812 160
    expect "Math.abs(scrollOf('.graph') - $value - 40) < 2"
}

test_the_zoom_lasts_from_step_to_step() {
    explain_switch
    click '.graph .button' +
    look 'pixelsOf(one(".chance"))'
    local size=$value
    click '.rail .item' layout
    expect "Math.abs(pixelsOf(one('.chance')) - $size) < 0.1"
}

# finds_hottest click|choose
finds_hottest() {
    echo "void f(void); int t(void); void late(void) { $(printf 'if (t()) f(); %.0s' {1..12}) while (t()) f(); }" >late.c
    explain 'view=Control+flow&step=early.predict.1' late.c
    local runs='node => parseFloat(node.querySelector(".strong").textContent.split("·")[1])'
    look "find('.node').sort((a, b) => ($runs)(b) - ($runs)(a))[0].dataset.name"
    local name="[data-name=$value]"
    expect "!isInSight(one('.node$name'))"
    "$1" '.graph .button' Hottest
    expect "isInSight(one('.node.chosen$name')) && isInSight(one('.step .label $name'))"
}

test_the_mouse_finds_the_hottest_block() { finds_hottest click; }
test_the_keyboard_finds_the_hottest_block() { finds_hottest choose; }

test_large_counts_keep_their_digits() {
    cat >long.c <<'END'
volatile int sink;
int main(void) {
    for (int i = 0; i < 123456; i++) sink = i;
    for (int i = 0; i < 7654321; i++) sink = i;
}
END
    minicc -fprofile-generate=long.profile long.c -o long
    ./long
    explain 'view=Control+flow' long.c -fprofile-use=long.profile
    click '.rail .item' predict
    for pane in .step .graph; do
        expect "/123,\d\d\d×/.test(textOf('$pane')) && /7\.\d\dM×/.test(textOf('$pane'))"
    done
}

# The five methods sort three shapes each.
test_a_call_keeps_its_count_through_unswitching() {
    minicc -fprofile-generate=sort.profile "$SORT" -o sort
    ./sort >/dev/null
    explain 'function=main&view=Control+flow&step=early.predict.1' "$SORT" -fprofile-use=sort.profile
    local runs='node => parseFloat(node.querySelector(".strong").textContent.split("·")[1])'
    local total="find('.node', 'call void %').map($runs).reduce((a, b) => a + b)"
    expect "$total === 15"
    click '.rail .item' unswitch
    expect "shownStep() === 'unswitch'"
    press ArrowDown
    expect "shownStep() === 'cfg' && $total === 15"
}
