// Uses the page as a reader would, by its controls, and checks what is then on show. run.sh adds this to a page.

const report = [],
    thrown = [];
window.onerror = message => thrown.push(message);

const find = selector => [...document.querySelectorAll(selector)];
const textOf = selector => find(selector).map(element => element.textContent);
const press = (selector, text) =>
    find(selector)
        .find(element => element.textContent.startsWith(text))
        .click();
const click = element => element.dispatchEvent(new MouseEvent('click', {bubbles: true}));
const functionNames = () => find('option').map(option => option.value);

function expect(holds, what) {
    if (!holds) throw new Error(`expected ${what}`);
}

function show(name, view) {
    document.querySelector('select').value = name;
    document.querySelector('select').dispatchEvent(new Event('change'));
    press('nav button', view);
}

function overlap(elements) {
    const boxes = elements.map(element => element.getBoundingClientRect());
    return boxes.some((a, index) =>
        boxes.slice(0, index).some(b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
    );
}

const SORT_CHECKS = {
    'every function has every view'() {
        expect(functionNames().length === 12, 'twelve functions');
        for (const name of functionNames())
            for (const view of textOf('nav button')) {
                show(name, view);
                expect(
                    find('.pane').length > 1 && !/undefined|NaN|\[object/.test(main.innerHTML),
                    `${view} of ${name}`
                );
            }
    },
    'a step shows the code before it and the code after it'() {
        const rows = without => textOf(`.step .row:not(.label, ${without})`).sort().join('\n');
        show('quick_sort', 'Passes');
        for (let left = find('.rail button').length; --left;) {
            const before = rows('.removed');
            document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown', bubbles: true}));
            const [step] = textOf('.rail [aria-current] b');
            expect(rows('.added') === before || step === 'compact' || step === 'select', `the old code in ${step}`);
        }
        expect(textOf('.rail [aria-current] b')[0] === 'encode', 'the key to reach the last step');
        press('.rail button', 'mem2reg');
        expect(
            textOf('.step .added').some(row => row.includes('phi')),
            'new phis'
        );
        expect(
            textOf('.step .removed').some(row => row.includes('store')),
            'stores that are gone'
        );
    },
    'a source line lights its code, inlined calls included'() {
        show('quick_sort', 'Passes');
        click(find('.source .row').find(row => row.textContent.includes('pivot = median')));
        expect(
            textOf('.step .selected').some(row => row.includes('@median')),
            'the call'
        );
        const lines = new Set(textOf('.assembly .selected .number'));
        expect(lines.has('37') && lines.has('32') && !lines.has('40'), 'the line and the body of median');
        click(find('.assembly .row').find(row => row.firstChild.textContent === '40'));
        expect(textOf('.source .selected')[0].includes('left++'), 'the way back');
    },
    'the graph has every block, apart, with chances and heat'() {
        show('quick_sort', 'Control flow');
        for (const step of ['predict', 'rotate', 'layout']) {
            press('.rail button', step);
            expect(find('.node').length === find('.step .label:not(.removed)').length, 'a node for each block');
            expect(!overlap(find('.node rect')) && find('.edge.back').length >= 4, 'loops, and no overlap');
            expect(new Set(textOf('.chance')).size > 4, 'different chances');
            expect(new Set(find('.node rect').map(node => getComputedStyle(node).fill)).size > 4, 'different heats');
        }
    },
    'each use of a virtual register finds it in one place'() {
        show('merge_sort', 'Registers');
        expect(find('.bar.spilled').length > 0 && !overlap(find('.bar')), 'spills, and no overlap');
        for (const name of find('.ranges .row .name')) {
            const row = name.closest('.row').getBoundingClientRect();
            const dots = find(`.bar[data-name="${name.textContent}"] i`).map(dot => dot.getBoundingClientRect());
            expect(
                name.textContent[0] !== 'v' || dots.some(dot => dot.top >= row.top && dot.bottom <= row.bottom),
                `a dot for ${name.textContent} beside ${name.closest('.row').textContent}`
            );
        }
    },
    'a schedule is the same instructions in another order'() {
        const pairs = functionNames().flatMap(name => (show(name, 'Schedule'), find('.region:has(.timing + .timing)')));
        expect(pairs.length > 0, 'a region that was reordered');
        for (const pair of pairs) {
            const [before, after] = [...pair.children].map(side =>
                [...side.querySelectorAll('.row > :nth-child(2)')].map(cell => cell.textContent)
            );
            expect(before.join() !== after.join() && before.sort().join() === after.sort().join(), 'a permutation');
        }
    },
    'a decision has scores, reasons, the hand rule and an option'() {
        show('quick_sort', 'Passes');
        find('.source .row')
            .find(row => row.textContent.includes('count > SMALL'))
            .querySelector('.mark')
            .click();
        expect(textOf('.decision h2')[0].startsWith('branch'), 'the branch of that line');
        for (const kind of ['branch', 'inline', 'order', 'regalloc', 'schedule']) {
            press('.filters button', kind);
            expect(find('.scores tr').length > 1 && find('.features tr').length > 1, `scores and features of ${kind}`);
            expect(textOf('.card')[1].startsWith('The hand rule'), 'the hand rule');
            expect(textOf('.option')[0].includes(`${kind}:sort.c:quick_sort:`), 'the option');
        }
        press('.filters button', 'branch');
        expect(find('.meter.for').length > 0, 'reasons');
    },
    async 'the address holds the view, and a bad one does no harm'() {
        show('heap_sort', 'Registers');
        await new Promise(resume => setTimeout(resume, 2 * ADDRESS_DELAY));
        expect(location.hash.includes('function=heap_sort&view=Registers'), 'the view in the address');
        location.hash = 'function=none&view=x&step=1e9&decision=-1&only=x&line="]';
        window.dispatchEvent(new Event('hashchange'));
        expect(document.title.startsWith('main') && find('.step .row').length > 0, 'the first view');
    },
    'the assembly can be read off'() {
        for (const name of functionNames()) {
            show(name, 'Passes');
            for (const text of textOf('.assembly .row:not(.label) > :last-child'))
                report.push(`assembly ${text.replace(/ L\d+$/, '')}`);
        }
    }
};

const HOSTILE_CHECKS = {
    "the user's text stays text"() {
        for (const name of ['__proto__', 'main'])
            for (const view of textOf('nav button')) {
                show(name, view);
                expect(find('img, [onclick], [onerror]').length === 0 && find('script').length === 3, 'no new markup');
            }
        const [source] = textOf('.source');
        expect(
            source.includes('/* </script><script>document.title = 1</script><!-- <script> &lt; ${1} `x` \\u0041 */'),
            'the comment'
        );
        expect(source.includes(`puts("</script><img src=x onerror='document.title = 1'>\\"\\\\");`), 'the string');
        expect(
            source.includes('</script><b onclick=1>.y') && source.includes('<img src=x onerror=document.title=1>'),
            'the file names'
        );
        expect(textOf('.source .row').includes('20    return __proto__(count);'), 'the line after #line');
        report.push(`option ${textOf('.option')[0]}`);
    }
};

async function runChecks(checks) {
    for (const [name, check] of Object.entries(checks)) {
        try {
            await check();
            expect(!thrown.length, `no error, but there was: ${thrown.splice(0)}`);
            report.push(`ok - ${name}`);
        } catch (error) {
            report.push(`not ok - ${name}: ${error.message}`);
        }
    }
    document.body.textContent = `\nBEGIN\n${report.join('\n')}\nEND\n`;
}
