// The control-flow graph, drawn in layers (Sugiyama, Tagawa and Toda, 1981): put each block below its predecessors,
// give a long edge a point in every layer that it crosses, then pull everything towards its neighbours.

const NODE_WIDTH = 104,
    NODE_HEIGHT = 38,
    LAYER_HEIGHT = 74,
    NODE_GAP = 16,
    MOST_POINTS = 20000,
    SWEEPS = 9;

// Blocks in reverse postorder. An edge that does not go forward in it closes a cycle.
function reversePostorder(blocks) {
    const order = [],
        seen = new Set();
    for (const root of blocks) {
        const stack = seen.has(root) ? [] : [[root, [...root.edges]]],
            finished = [];
        seen.add(root);
        while (stack.length) {
            const next = stack.at(-1)[1].pop()?.to;
            if (!next) finished.push(stack.pop()[0]);
            else if (!seen.has(next)) (seen.add(next), stack.push([next, [...next.edges]]));
        }
        order.push(finished.reverse());
    }
    return order.flat();
}

// Edges to one target are drawn as one.
const joinedEdges = block =>
    [...groupBy(block.edges, edge => edge.to).values()].map(edges => ({
        ...edges[0],
        chance: sum(edges.map(edge => edge.chance))
    }));

// Returns null if there would be too many points. A back edge also has a point beside each of its ends.
function makeLayers(blocks) {
    const order = reversePostorder(blocks),
        layers = [],
        routes = [];
    const nodes = new Map(order.map((block, index) => [block, {block, index, layer: 0, width: NODE_WIDTH, links: []}]));
    const edges = order.flatMap(joinedEdges).map(edge => ({edge, from: nodes.get(edge.from), to: nodes.get(edge.to)}));
    for (const {from, to} of edges) if (to.index > from.index) to.layer = Math.max(to.layer, from.layer + 1);
    if (sum(edges.map(({from, to}) => Math.abs(to.layer - from.layer))) + order.length > MOST_POINTS) return null;
    const add = point => ((layers[point.layer] ??= []).push(point), point);
    for (const node of nodes.values()) add(node);
    for (const {edge, from, to} of edges) {
        const isBack = to.index <= from.index,
            step = to.layer > from.layer ? 1 : -1,
            points = [from];
        for (let layer = from.layer + !isBack; layer !== to.layer + (isBack ? step : 0); layer += step)
            points.push(add({layer, width: 0, links: []}));
        points.push(to);
        points.slice(1).forEach((point, index) => (point.links.push(points[index]), points[index].links.push(point)));
        routes.push({edge, points, isBack});
    }
    return {layers, routes, nodes: [...nodes.values()]};
}

// Puts each point as near to its wish as its neighbours allow: those that would overlap move as one run.
function placeLayer(layer) {
    const runs = [];
    let offset = 0;
    for (const point of layer) {
        point.offset = offset + point.width / 2;
        offset += point.width + NODE_GAP;
        let run = {count: 1, sum: point.wish - point.offset};
        while (runs.length && runs.at(-1).sum / runs.at(-1).count > run.sum / run.count) {
            const before = runs.pop();
            run = {count: before.count + run.count, sum: before.sum + run.sum};
        }
        runs.push(run);
    }
    const shifts = runs.flatMap(run => Array(run.count).fill(run.sum / run.count));
    layer.forEach((point, index) => (point.x = point.offset + shifts[index]));
}

// A point wishes to be at the mean of its neighbours in other layers, as far as they have been placed.
// The ends of a back edge stay just to the right of their blocks.
function placeLayers(layers) {
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
        for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
            for (const point of layer) {
                const placed = point.links.filter(other => other.x !== undefined && other.layer !== point.layer);
                point.rank = point.wish = sum(placed.map(other => other.x)) / placed.length || 0;
            }
            layer.sort((a, b) => a.rank - b.rank).forEach((point, index) => (point.rank = index));
            for (const point of layer) {
                const block = !point.block && point.links.find(other => other.layer === point.layer);
                if (block) Object.assign(point, {rank: block.rank + 0.5, wish: block.wish + NODE_WIDTH / 2 + NODE_GAP});
            }
            placeLayer(layer.sort((a, b) => a.rank - b.rank));
        }
    }
}

const topOf = point => point.layer * LAYER_HEIGHT;

// An edge leaves a block at the bottom and enters at the top. It runs straight past each layer, and bends between them.
function routeEdge({points, isBack}) {
    const from = points[0],
        to = points.at(-1),
        BEND = (LAYER_HEIGHT - NODE_HEIGHT) / 2;
    const port = (node, other) => node.x + (NODE_WIDTH / 2.4) * Math.tanh((other.x - node.x) / NODE_WIDTH);
    const stops = [{x: port(from, points[1]), y: topOf(from) + NODE_HEIGHT, heading: 1}];
    for (const point of points.slice(1, -1))
        for (const y of isBack ? [NODE_HEIGHT, 0] : [0, NODE_HEIGHT])
            stops.push({x: point.x, y: topOf(point) + y, heading: isBack ? -1 : 1});
    stops.push({x: port(to, points.at(-2)), y: topOf(to) - 1, heading: 1});
    const curve = (a, b) => `C${a.x} ${a.y + a.heading * BEND} ${b.x} ${b.y - b.heading * BEND} ${b.x} ${b.y}`;
    return {
        path: `M${stops[0].x} ${stops[0].y}${stops
            .slice(1)
            .map((stop, index) => curve(stops[index], stop))
            .join('')}`,
        x: (stops[0].x + stops[1].x) / 2,
        y: stops[0].y + BEND
    };
}

function drawNode({block, x, layer}, heat) {
    const places = [...new Set(block.rows.flatMap(row => linesOf(row.place)))];
    return make(
        'g',
        {
            class: 'node',
            transform: `translate(${x} ${topOf({layer})})`,
            style: heat(block.frequency),
            'data-place': places.join(' '),
            'data-name': block.name
        },
        make('title', '', block.rows.map(row => row.text).join('\n')),
        make('rect', {x: -NODE_WIDTH / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 6}),
        make('text', {class: 'strong', y: 16}, `${block.name} · ${times(block.frequency)}`),
        make('text', {y: 30}, plural(block.rows.length, 'instruction'))
    );
}

function drawGraph(blocks) {
    const graph = makeLayers(blocks),
        MARGIN = 24,
        heat = heatScale(blocks);
    if (!graph) return notice(`With ${blocks.length} blocks, this graph is too large to draw.`);
    placeLayers(graph.layers);
    const points = graph.layers.flat(),
        hottest = largest(blocks.map(block => block.frequency));
    const left = -largest(points.map(point => point.width / 2 - point.x)) - MARGIN;
    const width = largest(points.map(point => point.x + point.width / 2)) + MARGIN - left,
        height = graph.layers.length * LAYER_HEIGHT + MARGIN;
    const routes = graph.routes.map(route => ({...route, ...routeEdge(route)}));
    const thickness = edge => 1 + 3 * Math.sqrt((edge.from.frequency * edge.chance) / hottest);
    return make(
        'svg',
        {
            width,
            viewBox: `${left} ${-MARGIN} ${width} ${height}`,
            style: `min-width:${0.7 * width}px`,
            role: 'img',
            'aria-label': 'control-flow graph'
        },
        make(
            'marker',
            {
                id: 'arrow',
                markerUnits: 'userSpaceOnUse',
                markerWidth: 10,
                markerHeight: 10,
                refX: 8,
                refY: 5,
                orient: 'auto'
            },
            make('path', {d: 'M0 0L9 5L0 10z'})
        ),
        routes.map(({edge, path, isBack}) =>
            make('path', {class: isBack ? 'edge back' : 'edge', d: path, 'stroke-width': thickness(edge)})
        ),
        graph.nodes.map(node => drawNode(node, heat)),
        routes.map(
            ({edge, x, y}) => edge.from.edges.length > 1 && make('text', {class: 'chance', x, y}, percent(edge.chance))
        )
    );
}

function graphPane(step) {
    return pane(
        'graph',
        'Control flow',
        'chances, and runs in one call; branches are even until predict',
        legend(['heat cold', 'cold'], ['heat hot', 'hot'], ['back', 'back edge']),
        drawGraph(step.code.filter(block => block.name))
    );
}
