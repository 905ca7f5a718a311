// The decisions about a function: a list, and one of them in full.

const describeAnswer = ({choice, chance}) => (chance === undefined ? choice : `${choice} (${percent(chance)})`);
const describeDecision = ({kind, subject, answer}) =>
    `${kind}${subject ? ` ${subject}` : ''}: ${describeAnswer(answer)}`;
const differs = decision => decision.answer.choice !== decision.hand.choice;
const shellWord = word => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

const UNLIKE_HAND = 'unlike the hand rule';
const passesFilter = (decision, only) => !only || (only === UNLIKE_HAND ? differs(decision) : decision.kind === only);
const listedDecisions = (fn, only) =>
    fn.decision.flatMap((decision, index) => (passesFilter(decision, only) ? [index] : []));

function decisionListPane(fn, only, current) {
    const filter = name => {
        const count = listedDecisions(fn, name).length;
        return (
            count > 0 &&
            make(
                'button',
                {'aria-pressed': String(name === only), onclick: () => go({only: name})},
                `${name || 'all'} ${count}`
            )
        );
    };
    const entry = index => {
        const decision = fn.decision[index];
        return make(
            'button',
            {
                'aria-current': decision === current && 'true',
                'data-place': decision.place,
                onclick: () => go({decision: index})
            },
            lineNumber(decision.place),
            make('b', '', decision.kind),
            make('span', 'subject', decision.subject),
            make('span', differs(decision) ? 'choice unlike' : 'choice', describeAnswer(decision.answer))
        );
    };
    return pane(
        'decisions',
        'Decisions',
        'in the order in which they were taken; ↑ ↓',
        make('p', 'filters', ['', ...Object.keys(recording.kinds), UNLIKE_HAND].map(filter)),
        inChunks(listedDecisions(fn, only).map(entry))
    );
}

const table = (kind, rows) =>
    make(
        'table',
        kind,
        rows.map(cells =>
            make(
                'tr',
                '',
                cells.map(cell => make('td', '', cell))
            )
        )
    );
const breakable = name => name.split(/(?<=_)/).map(part => [part, make('wbr', '')]);
const meter = (share, kind) => make('span', `meter ${kind}`, make('i', {style: `width:${100 * share}%`}));

function drawScores({learner, output, margin, scores, favourite}) {
    const isCost = output === 'costs',
        values = scores.map(score => score[1]),
        lowest = Math.min(...values),
        spread = Math.max(...values) - lowest || 1;
    const row = ([choice, score]) => [
        make('code', '', choice),
        isCost ? digits(score) : percent(score),
        meter(isCost ? 0.04 + (0.96 * (score - lowest)) / spread : score, choice === favourite ? 'favourite' : '')
    ];
    const start = isCost
        ? `The hand rule's choice has had ${digits(margin, 2)} taken off.`
        : `The hand rule's choice starts ahead, by ${digits(margin, 2)} in ${output}.`;
    return [
        make('h3', '', `The model's scores`),
        make(
            'p',
            '',
            `The learner is “${learner}”. It gives ${
                isCost ? 'each choice a cost, and lower is better' : 'the chance that each choice is right'
            }. `,
            margin !== 0 && start
        ),
        table('scores', scores.map(row))
    ];
}

function drawFeatures({kind, features, model, hand}) {
    const effects = new Map(model?.effects),
        strongest = largest([...effects.values()].map(Math.abs));
    const all = recording.kinds[kind].features.map(([name, meaning], index) => ({
        name,
        meaning,
        value: digits(features[index], 4)
    }));
    if (effects.has('hand')) all.push({name: 'hand', meaning: "the hand rule's answer", value: describeAnswer(hand)});
    const strength = ({name}) => Math.abs(effects.get(name) ?? 0);
    const row = ({name, meaning, value}) => {
        const effect = effects.get(name);
        return [
            make('code', '', breakable(name)),
            value,
            effect && meter(Math.abs(effect) / strongest, effect > 0 ? 'for' : 'against'),
            effect && `${effect > 0 ? '+' : ''}${digits(effect, 2)}`,
            meaning
        ];
    };
    const zeros = all.filter(feature => feature.value === '0');
    return [
        make('h3', '', model ? 'Features and reasons' : 'Features'),
        model?.path.length > 0 &&
            make(
                'p',
                '',
                'The tree comes to its leaf because ',
                model.path.map((test, index) => [index ? ' and ' : '', make('code', '', test)]),
                '.'
            ),
        effects.size > 0 &&
            make(
                'p',
                '',
                'A bar is how much of the lead of ',
                make('code', '', model.favourite),
                ' over ',
                make('code', '', model.runnerUp),
                ' would go with the feature at zero, or without the hand rule: green speaks for it, red against.'
            ),
        table(
            'features',
            all
                .filter(feature => feature.value !== '0')
                .sort((a, b) => strength(b) - strength(a))
                .map(row)
        ),
        zeros.length > 0 &&
            make(
                'details',
                '',
                make('summary', '', `${zeros.length} more with the value zero`),
                table('features', zeros.map(row))
            )
    ];
}

function drawOverrides({kind, site, legal, answer, model}) {
    const others = [...new Set(model ? model.scores.map(score => score[0]) : legal)].filter(
        choice => choice !== answer.choice
    );
    return [
        make('h3', '', 'To overrule it'),
        others.length
            ? others.map(choice => make('code', 'option', `--decide ${shellWord(`${kind}:${site}=${choice}`)}`))
            : make('p', '', 'No other choice is legal here.')
    ];
}

function decisionPane(decision) {
    if (!decision) return pane('decision', 'Decision', '', notice('No decision was taken about this function.'));
    const card = (title, answer, kind) =>
        make('div', `card ${kind}`, make('small', '', title), make('b', '', describeAnswer(answer)));
    return pane(
        'decision',
        decision.kind,
        decision.site,
        make(
            'p',
            'question',
            recording.kinds[decision.kind].question,
            decision.subject && make('code', '', decision.subject)
        ),
        make(
            'div',
            'cards',
            card(`Decided, by ${decision.policy}`, decision.answer, 'favourite'),
            card(
                `The hand rule ${differs(decision) ? 'would choose' : 'agrees'}`,
                decision.hand,
                differs(decision) ? 'unlike' : ''
            )
        ),
        drawOverrides(decision),
        decision.model && drawScores(decision.model),
        drawFeatures(decision)
    );
}
