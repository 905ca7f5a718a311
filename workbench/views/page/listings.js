// Elements, and the listings that are made of them: source, IR and machine code.
//
// All text enters the page through `make`, as text nodes and attribute values, and never as markup. An element with
// `data-place` is linked to source lines, and one with `data-name` to all others of that name; see main.js.

const SVG_TAGS = new Set(['svg', 'g', 'path', 'rect', 'text', 'title', 'marker']);

function make(tag, attributes, ...children) {
    const element = SVG_TAGS.has(tag)
        ? document.createElementNS('http://www.w3.org/2000/svg', tag)
        : document.createElement(tag);
    for (const [name, value] of Object.entries(typeof attributes === 'string' ? {class: attributes} : attributes)) {
        if (typeof value === 'function') element[name] = value;
        else if (value || value === 0) element.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
    return element;
}

const pane = (kind, title, note, ...content) =>
    make(
        'section',
        `pane ${kind}`,
        make('h2', '', title, make('small', {title: note}, note)),
        make('div', 'scroll', content)
    );
const notice = text => make('p', 'notice', text);
const legend = (...items) =>
    make(
        'p',
        'legend',
        items.map(([kind, text]) => make('span', '', make('i', kind), text))
    );

const digits = (number, count = 3) => (number === null ? 'infinite' : String(Number(number.toPrecision(count))));
const percent = chance => `${digits(100 * chance, chance > 0.99 ? 4 : 2)}%`;
const times = runs =>
    `${runs && (runs < 0.001 || runs > 1e5) ? runs.toExponential(0) : digits(runs, runs < 1 ? 2 : 3)}×`;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

// Gives each frequency a colour, on a logarithmic scale that ends at the hottest of these blocks.
function heatScale(blocks) {
    const COLDEST = 0.1,
        LEAST_HOT = 10;
    const range = Math.log(Math.max(largest(blocks.map(block => block.frequency ?? 0)), LEAST_HOT) / COLDEST);
    return frequency => `--heat:${(Math.log(Math.max(frequency, COLDEST) / COLDEST) / range).toFixed(2)}`;
}

// ---- Words. The name of the group that matches is the word's class.

const C_WORDS = new RegExp(
    [
        /(?<remark>\/\/.*|\/\*.*?(?:\*\/|$)|^\s+\*(?:[ /].*)?$)/,
        /(?<constant>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*)/,
        /(?<operation>^\s*#\s*\w+|\b(?:break|case|continue|default|do|else|for|goto|if|return|sizeof|switch|while)\b)/,
        /(?<type>\b(?:bool|char|const|double|enum|float|int|long|short|static|struct|union|(?:un)?signed|void|\w+_t)\b)/
    ]
        .map(part => part.source)
        .join('|'),
    'g'
);

const CODE_WORDS = new RegExp(
    [
        /(?<symbol>[@$][^\s(),\]+]+)/,
        /(?<name>%[\w.#]+|\b[bLv]\d+\b)/,
        /(?<operation>(?<=^|= |; )[a-z]\w*\b(?! =))/,
        /(?<remark> (?:construct|class) .*| wrt [.\w]+)/,
        /(?<type>\b(?:[ifv]\d+(?:x\d+)?|byte|[dqot]?word|short|near)\b)/,
        /(?<constant>-?\b\d[\w.]*)/
    ]
        .map(part => part.source)
        .join('|'),
    'g'
);

function colour(text, words) {
    const LONGEST = 2000,
        parts = [];
    let done = 0;
    for (const match of text.slice(0, LONGEST).matchAll(words)) {
        const kind = Object.keys(match.groups).find(group => match.groups[group]);
        parts.push(
            text.slice(done, match.index),
            make('span', {class: kind, 'data-name': kind === 'name' && match[0]}, match[0])
        );
        done = match.index + match[0].length;
    }
    return [...parts, text.slice(done)];
}

// ---- Code

// The browser lays out a chunk only when it comes into view, so a listing of any length opens at once.
function inChunks(rows) {
    const CHUNK = 100,
        chunks = [];
    if (rows.length <= 3 * CHUNK) return rows;
    for (let start = 0; start < rows.length; start += CHUNK)
        chunks.push(make('div', 'chunk', rows.slice(start, start + CHUNK)));
    return chunks;
}

const lineNumber = place => make('span', 'number', place && splitLine(linesOf(place)[0])[1]);

function listing(blocks) {
    const heat = heatScale(blocks);
    const label = block =>
        make(
            'div',
            `row label ${block.change ?? ''}`,
            lineNumber(''),
            make(
                'span',
                '',
                colour(`${block.name}:`, CODE_WORDS),
                block.change !== 'removed' &&
                    make(
                        'span',
                        {class: 'heat', style: heat(block.frequency), title: 'runs in one call'},
                        times(block.frequency)
                    )
            )
        );
    const row = ({text, place, change}) =>
        make(
            'div',
            {class: `row ${change ?? ''}`, 'data-place': place},
            lineNumber(place),
            make('span', '', colour(text, CODE_WORDS))
        );
    return make(
        'div',
        'code',
        inChunks(blocks.flatMap(block => [...(block.name ? [label(block)] : []), ...block.rows.map(row)]))
    );
}

function stepPane(step) {
    const marks = legend(['added', 'new'], ['removed', 'gone'], ['moved', 'moved']);
    return pane('step', `After ${step.name}`, recording.steps[step.name], !step.isFresh && marks, listing(step.shown));
}

const NO_CODE = 'This function gets no code of its own: it is inlined into every caller, or is never used.';

function assemblyPane({assembly}) {
    return pane(
        'assembly',
        'Assembly',
        assembly && plural(assembly.bytes, 'byte'),
        assembly ? listing(readCode(assembly)) : notice(NO_CODE)
    );
}

// The passes that ran next and changed nothing are named under a step.
function railPane(fn, current) {
    const steps = stepsOf(fn),
        most = largest(steps.map(step => step.size));
    const entry = (step, index) => {
        const count = (kind, sign) => step.counts[kind] > 0 && make('span', `count-${kind}`, sign, step.counts[kind]);
        const counts = [count('added', '+'), count('removed', '−'), count('moved', '↕')];
        const title = `${recording.steps[step.name]}; ${plural(step.size, 'instruction')}`;
        const style = `--size:${(100 * step.size) / most}%`;
        const attributes = {title, style, 'aria-current': step === current && 'true', onclick: () => go({step: index})};
        const idle = [...step.idle].join(', ');
        return [
            make('button', attributes, make('b', '', step.name), counts),
            idle && make('p', {class: 'idle', title: `changed nothing: ${idle}`}, idle)
        ];
    };
    return pane('rail', 'Steps', 'grey: no change', steps.map(entry));
}

// ---- Source

// A guess: the lines are near, and no brace at the margin comes between them.
function isSameFunction(file, earlier, later) {
    const NEAR = 20;
    return (
        later - earlier <= NEAR &&
        !sourceLines(file)
            ?.slice(earlier - 1, later - 1)
            .some(text => text[0] === '}')
    );
}

// The function's own lines, and then those that inlining has brought in: {file, first, last}.
function excerptsOf(fn) {
    const CONTEXT = 3;
    const places = new Set(fn.step.flatMap(step => step.blocks?.flatMap(block => block.places) ?? []));
    const lines = [...new Set([...places].flatMap(linesOf))].map(splitLine).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    const [file, first] = splitLine(fn.start),
        excerpts = [];
    const ownLines = fn.step[0].blocks
        .flatMap(block => block.places)
        .map(splitLine)
        .filter(line => line[0] === file);
    const own = {file, first, last: Math.max(first, largest(ownLines.map(line => line[1])))};
    for (const [each, line] of lines) {
        const last = excerpts.at(-1);
        if (each === file && line >= own.first && line <= own.last) continue;
        if (last?.file === each && isSameFunction(each, last.last, line)) last.last = line;
        else excerpts.push({file: each, first: line, last: line});
    }
    return [...(fn.start ? [own] : []), ...excerpts].map(each => widen(each, each === own ? 0 : CONTEXT));
}

// Takes in a few lines above, as far as one that starts at the margin, and those below that only close braces.
function widen({file, first, last}, context) {
    const lines = sourceLines(file);
    while (lines && context-- > 0 && first > 1 && /^\s/.test(lines[first - 1] ?? '')) first--;
    while (lines && lines[last - 1]?.[0] !== '}' && /^\s*}/.test(lines[last] ?? '')) last++;
    return {file, first, last};
}

function sourcePane(fn) {
    const decisionsAt = groupBy(fn.decision, decision => linesOf(decision.place)[0]);
    const mark = decisions =>
        decisions &&
        make('button', {
            class: 'mark',
            title: decisions.map(describeDecision).join('\n'),
            'aria-label': 'decisions on this line',
            onclick: () => go({view: 'Decisions', only: '', decision: fn.decision.indexOf(decisions[0])})
        });
    const excerpt = ({file, first, last}, index, all) => {
        const {path} = recording.files[file],
            lines = sourceLines(file);
        const indent = text => `--indent:${Math.min(/^\s*/.exec(text)[0].length, 16)}`;
        const row = (text, offset) =>
            make(
                'div',
                {class: 'row', 'data-place': `${file}:${first + offset}`, style: indent(text)},
                make('span', 'number', mark(decisionsAt.get(`${file}:${first + offset}`)), first + offset),
                make('span', '', colour(text, C_WORDS))
            );
        return [
            make('h3', '', file === all[index - 1]?.file ? '⋯' : path),
            lines
                ? make('div', 'code', inChunks(lines.slice(first - 1, last).map(row)))
                : notice('The compiler did not read this text, so it is not shown.')
        ];
    };
    const excerpts = excerptsOf(fn);
    return pane(
        'source',
        'Source',
        'click a line; a dot is a decision',
        excerpts.length ? excerpts.map(excerpt) : notice('This function has no source positions.')
    );
}
