// What is on show, and how it answers the pointer and the keys. The state is kept in the address, so that a view can be
// bookmarked, and survives a reload after the page has been written again.

const main = document.querySelector('main'),
    chooser = document.getElementById('function'),
    tabs = document.getElementById('tabs');
const state = {function: '', view: '', step: 0, decision: 0, only: '', line: ''};

const currentStep = fn => stepsOf(fn)[state.step];

// A pane is drawn again only when one of the parts of the state that it lists has changed.
const SOURCE = {parts: [], draw: sourcePane};
const RAIL = {parts: ['step'], draw: fn => railPane(fn, currentStep(fn)), keepsScroll: true};
const STEP = {parts: ['step'], draw: fn => stepPane(currentStep(fn))};
const VIEWS = new Map([
    ['Passes', [SOURCE, RAIL, STEP, {parts: [], draw: assemblyPane}]],
    ['Control flow', [SOURCE, RAIL, STEP, {parts: ['step'], draw: fn => graphPane(currentStep(fn))}]],
    ['Registers', [SOURCE, {parts: [], draw: registersPane}]],
    ['Schedule', [SOURCE, {parts: [], draw: schedulePane}]],
    [
        'Decisions',
        [
            SOURCE,
            {
                parts: ['only', 'decision'],
                draw: fn => decisionListPane(fn, state.only, fn.decision[state.decision]),
                keepsScroll: true
            },
            {parts: ['decision'], draw: fn => decisionPane(fn.decision[state.decision])}
        ]
    ]
]);

// ---- Links

const linkedTo = (attribute, word) => (word ? main.querySelectorAll(`[data-${attribute}~="${CSS.escape(word)}"]`) : []);

function highlight(kind, elements) {
    for (const element of main.querySelectorAll(`.${kind}`)) element.classList.remove(kind);
    for (const element of elements) element.classList.add(kind);
}

function reveal(section, element) {
    if (!element) return;
    const box = element.getBoundingClientRect(),
        frame = section.querySelector('.scroll').getBoundingClientRect();
    if (
        box.top < frame.top + box.height ||
        box.bottom > frame.bottom ||
        box.left > frame.right ||
        box.right < frame.left
    )
        element.scrollIntoView({block: 'center', inline: 'nearest'});
}

const lineAt = target => linesOf(target.closest('[data-place]')?.dataset.place)[0];

main.onmouseover = ({target}) => {
    highlight('pointed', linkedTo('place', lineAt(target)));
    highlight('named', linkedTo('name', target.closest('[data-name]')?.dataset.name));
};

main.onclick = ({target}) => {
    const line = lineAt(target),
        node = target.closest('.node');
    if (target.closest('button') || !(line || node)) return;
    go({line: line && line !== state.line ? line : ''});
    for (const section of main.children)
        if (!section.contains(target)) reveal(section, section.querySelector('.selected'));
    if (node) main.querySelector(`.step .label [data-name="${node.dataset.name}"]`).scrollIntoView({block: 'center'});
};

// ---- Drawing

// The address may be old or mistyped, so each part of the state is brought into range.
function settleState() {
    if (!functions.has(state.function)) state.function = functions.has('main') ? 'main' : chooser.options[0].value;
    if (!VIEWS.has(state.view)) state.view = [...VIEWS.keys()][0];
    const fn = functions.get(state.function);
    if (!listedDecisions(fn, state.only).length) state.only = '';
    const listed = listedDecisions(fn, state.only);
    state.step = Math.max(Math.min(Math.trunc(state.step) || 0, stepsOf(fn).length - 1), 0);
    state.decision = listed.includes(Number(state.decision)) ? Number(state.decision) : (listed[0] ?? 0);
    return fn;
}

function draw(fn) {
    const panes = VIEWS.get(state.view),
        fresh = [];
    for (const each of panes) {
        const key = JSON.stringify(['function', ...each.parts].map(part => state[part]));
        if (each.key === key && each.section.isConnected) continue;
        fresh.push({each, top: each.keepsScroll ? each.section?.querySelector('.scroll').scrollTop : 0});
        Object.assign(each, {key, section: each.draw(fn)});
    }
    for (const section of [...main.children]) if (!panes.some(each => each.section === section)) section.remove();
    panes.forEach(
        ({section}, index) => section.isConnected || main.insertBefore(section, main.children[index] ?? null)
    );
    highlight('selected', linkedTo('place', state.line));
    for (const {
        each: {section},
        top
    } of fresh) {
        section.querySelector('.scroll').scrollTop = top;
        reveal(
            section,
            ['[aria-current]', '.selected', '.row.added, .row.removed, .row.moved', '.node']
                .map(kind => section.querySelector(kind))
                .find(Boolean)
        );
    }
}

// Browsers refuse to change the address many times a second, as a key that is held down would ask.
const ADDRESS_DELAY = 200;
let pendingAddress;

function saveAddress() {
    history.replaceState(null, '', `#${new URLSearchParams(Object.entries(state).filter(entry => entry[1]))}`);
}

function go(changes) {
    Object.assign(state, changes);
    const fn = settleState(),
        followsDecision = 'decision' in changes && !('line' in changes);
    if (followsDecision) state.line = linesOf(fn.decision[state.decision]?.place)[0] ?? '';
    draw(fn);
    if (followsDecision) reveal(SOURCE.section, SOURCE.section.querySelector('.selected'));
    chooser.value = fn.name;
    for (const tab of tabs.children) tab.setAttribute('aria-pressed', tab.textContent === state.view);
    document.title = `${fn.name} · ${recording.unit} · minicc explain`;
    clearTimeout(pendingAddress);
    pendingAddress = setTimeout(saveAddress, ADDRESS_DELAY);
}

document.onkeydown = event => {
    const by = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (!by || event.target === chooser) return;
    const listed = listedDecisions(functions.get(state.function), state.only);
    if (VIEWS.get(state.view).includes(RAIL)) go({step: state.step + by});
    else if (state.view === 'Decisions') go({decision: listed[listed.indexOf(state.decision) + by] ?? state.decision});
    else return;
    event.preventDefault();
};

function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    go(Object.fromEntries(Object.keys(state).map(part => [part, asked.get(part) ?? ''])));
}

// The functions of the unit's own file come first, since it is file 0.
function fillHeader() {
    const option = fn => make('option', {value: fn.name}, fn.name, !fn.assembly && ' (inlined or unused)');
    const byFile = [...groupBy(functions.values(), fn => splitLine(fn.start)[0])].sort((a, b) => a[0] - b[0]);
    const inOrder = list => list.sort((a, b) => splitLine(a.start)[1] - splitLine(b.start)[1]);
    for (const [file, list] of byFile)
        chooser.append(
            make('optgroup', {label: recording.files[file]?.path ?? recording.unit}, inOrder(list).map(option))
        );
    chooser.onchange = () => go({function: chooser.value, step: 0, decision: 0, line: ''});
    for (const view of VIEWS.keys()) tabs.append(make('button', {onclick: () => go({view})}, view));
    document.getElementById('command').textContent = `minicc explain ${recording.words.map(shellWord).join(' ')}`;
}

fillHeader();
window.onhashchange = followAddress;
followAddress();
