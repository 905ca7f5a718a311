// The recording that minicc has written (see record.h), sorted by function, and what each step has changed.
'use strict';

const recording = JSON.parse(document.getElementById('recording').textContent);

const functions = new Map();
for (const record of recording.records) {
    if (!functions.has(record.function))
        functions.set(record.function, {
            name: record.function,
            start: record.start,
            step: [],
            region: [],
            decision: []
        });
    const fn = functions.get(record.function);
    if (fn[record.type]) fn[record.type].push(record);
    else fn[record.type] = record;
}

// A place is "file:line", then the same for each call that the code was inlined through.
const linesOf = place => (place ? place.split(' ') : []);
const splitLine = line => line.split(':').map(Number);

// Lines are filed under the name and number that the compiler saw. So after a #line directive, as in generated code, an
// amalgamation or a .i file, the text at hand stands in for the file that is named.
const linesByPath = new Map();
for (let {path, text} of recording.files) {
    let index = 0;
    for (const line of text?.replace(/^\uFEFF/, '').split(/\r\n?|\n/) ?? []) {
        const directive = /^\s*#\s*(?:line\s+)?(\d+)(?:\s+"((?:\\.|[^"\\])*)")?/.exec(line);
        const lines = linesByPath.get(path) ?? linesByPath.set(path, []).get(path);
        if (directive) [index, path] = [directive[1] - 1, directive[2]?.replace(/\\(.)/g, '$1') ?? path];
        else lines[index] = (lines[index++] ?? '') + line.replaceAll('\t', '    ');
    }
}
const sourceLines = file => linesByPath.get(recording.files[file].path);

const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number), 0);

function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
    return groups;
}

// Drops the position, rounds the probabilities, and makes machine jumps name their targets as the labels do.
function tidy({text, block}, blocks) {
    return text
        .replace(/( at \d+:\d+( file \d+)?( inlined \d+)?)?( \{)?$/, '')
        .replace(/(?<= b\d+ |\] | count )\d+\.\d+/g, chance => Number(Number(chance).toPrecision(3)))
        .replace(/\.\.@0\.(\d+)$/, (_, id) => blocks[id].name)
        .replace(/^j\w+$/, jump => `${jump} ${block.edges.map(edge => edge.to.name).join(', ')}`);
}

// Joins a record's text to its blocks: each gets a name and rows, and each edge its target. What comes before the first
// block, which is an IR function's head and slots, is a block without a name.
function readCode(record) {
    if (record.code) return record.code;
    const head = {name: '', rows: [], edges: []};
    let block = head,
        next = 0;
    for (const line of record.text.split('\n')) {
        const label = /^([bL]\d+):/.exec(line);
        if (label) {
            block = Object.assign(record.blocks[next++], {name: label[1], rows: []});
        } else if (line && line !== '}') {
            block.rows.push({text: line.trim(), place: block.places?.[block.rows.length] ?? '', block});
        }
    }
    for (const each of record.blocks) {
        each.edges = each.edges.map(([target, chance]) => ({from: each, to: record.blocks[target], chance}));
    }
    for (const each of [head, ...record.blocks]) for (const row of each.rows) row.text = tidy(row, record.blocks);
    return (record.code = head.rows.length ? [head, ...record.blocks] : record.blocks);
}

// Names last from step to step, so a row is the same if its text and place are. One that stays in its block is paired
// first. Returns the blocks to show: those of `after`, with what is gone put back where it was.
function compareCode(before, after) {
    const keyOf = row => `${row.text}\n${row.place}`;
    const partners = new Map(),
        kept = new Map();
    const oldRows = before.flatMap(block => block.rows),
        newRows = after.flatMap(block => block.rows);
    for (const key of [row => `${row.block.name}\n${keyOf(row)}`, keyOf]) {
        const waiting = groupBy(oldRows.filter(row => !kept.has(row)).reverse(), key);
        for (const row of newRows) {
            const partner = !partners.has(row) && waiting.get(key(row))?.pop();
            if (partner) (partners.set(row, partner), kept.set(partner, row));
        }
    }
    const oldBlocks = new Map(before.map(block => [block.name, block])),
        names = new Set(after.map(block => block.name));
    const indexOf = new Map(before.flatMap(block => block.rows.map((row, index) => [row, index])));
    const gone = rows => rows.filter(row => !kept.has(row)).map(row => ({...row, change: 'removed'}));

    function compareBlock(block) {
        const old = oldBlocks.get(block.name),
            rows = [];
        let passed = 0,
            added = [];
        const catchUp = end => {
            rows.push(gone(old?.rows.slice(passed, end) ?? []), added);
            added = [];
        };
        for (const row of block.rows) {
            const partner = partners.get(row),
                index = indexOf.get(partner);
            if (partner && partner.block === old && index >= passed) {
                catchUp(index);
                rows.push(row);
                passed = index + 1;
            } else {
                added.push({...row, change: partner ? 'moved' : 'added'});
            }
        }
        catchUp();
        return {...block, rows: rows.flat(), change: old ? '' : 'added'};
    }

    let survivor;
    const lost = groupBy(before, block => (names.has(block.name) ? void (survivor = block.name) : survivor));
    const lostAfter = block =>
        (lost.get(block.name) ?? []).map(old => ({...old, rows: gone(old.rows), change: 'removed'}));
    return after.flatMap(block => [compareBlock(block), ...lostAfter(block)]);
}

// The steps that have changed a function. A step that starts afresh, with new names, is compared with nothing.
function stepsOf(fn) {
    if (fn.steps) return fn.steps;
    fn.steps = [];
    for (const record of fn.step) {
        const last = fn.steps.at(-1);
        if (!record.text) {
            last.idle.add(record.name);
            continue;
        }
        const code = readCode(record),
            isFresh = 'start' in record;
        const shown = isFresh ? code : compareCode(last.code, code),
            counts = {added: 0, removed: 0, moved: 0};
        for (const block of shown) for (const row of block.rows) if (row.change) counts[row.change]++;
        const size = sum(record.blocks.map(block => block.rows.length));
        fn.steps.push({name: record.name, code, shown, counts, size, isFresh, idle: new Set()});
    }
    return fn.steps;
}
