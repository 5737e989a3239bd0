// This panel draws the schedule. A stage's systems stand in columns, by how long a chain they wait for.

import { colour } from "./colours.js";
import { byId, classes, h, render } from "./dom.js";
import { duration, systemName } from "./words.js";

const nodeHeight = 36, rowGap = 8, laneHeight = 4;
const leastGap = 24, widestGap = 80, leastScale = 0.75, figureMargin = 32;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;

// layOut gives each system a place, and each edge a free lane through the columns that it passes.
function layOut(stage, columnGap) {
  const columns = [], nodes = new Map();
  const place = (item) => (columns[item.column] ??= []).push(item) && item;
  const incoming = Map.groupBy(stage.edges ?? [], (edge) => edge.to);
  const routes = [];
  for (const system of stage.systems) {
    const edges = incoming.get(system.name) ?? [];
    const column = Math.max(0, ...edges.map((edge) => nodes.get(edge.from).column + 1));
    const width = Math.max(76, Math.ceil(ruler.measureText(systemName(system.name)).width) + 32);
    const node = place({ system, column, width, height: nodeHeight, before: [] });
    nodes.set(system.name, node);
    for (const edge of edges) {
      const stops = [nodes.get(edge.from)];
      for (let c = stops[0].column + 1; c < column; c++) {
        stops.push(place({ column: c, width: 0, height: laneHeight, before: [stops.at(-1)] }));
      }
      node.before.push(stops.at(-1));
      routes.push({ edge, stops: [...stops, node] });
    }
  }

  const heightOf = (column) => column.reduce((sum, item) => sum + item.height + rowGap, 0);
  const height = Math.max(...columns.map(heightOf));
  const pull = (item) => item.before.reduce((sum, other) => sum + other.y, 0) / (item.before.length || 1);
  let x = 1;
  for (const column of columns) {
    const width = Math.max(...column.map((item) => item.width));
    let y = (height - heightOf(column) + rowGap) / 2;
    for (const item of column.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(item, { x, width, y: y + item.height / 2 });
      y += item.height + rowGap;
    }
    x += width + columnGap;
  }
  return { nodes: [...nodes.values()], routes, width: x - columnGap + 1, height, gaps: columns.length - 1 };
}

function drawEdge({ edge, stops }, critical) {
  let d = `M${stops[0].x + stops[0].width} ${stops[0].y}`;
  stops.slice(1).forEach((to, i) => {
    const bend = (stops[i].x + stops[i].width + to.x) / 2;
    d += `C${bend} ${stops[i].y} ${bend - 4} ${to.y} ${to.x - 5} ${to.y}`;
    d += to.system ? "h4m-4 -3.5l4 3.5l-4 3.5" : `h${to.width + 5}`;
  });
  const at = critical.indexOf(edge.to);
  return h("g", { class: classes({ edge: true, critical: at > 0 && critical[at - 1] === edge.from }), tabindex: 0 },
    h("title", null, edge.reason), h("path", { d }), h("path", { d, class: "reach" }));
}

function drawNode({ system, x, y, width }, critical) {
  const { name, enabled, time } = system;
  const traits = ["split", "exclusive", "pinned"].filter((trait) => system[trait]);
  return h("g", {
    class: classes({ node: true, critical: enabled && critical.includes(name), off: !enabled }),
    transform: `translate(${x} ${y - nodeHeight / 2})`, vars: { "--colour": colour(name) },
  },
  h("title", null, [name, ...traits].join(", ")),
  h("rect", { width, height: nodeHeight, rx: 6 }),
  h("circle", { cx: 12, cy: 12, r: 3.5 }),
  h("text", { x: 22, y: 16 }, systemName(system.name)),
  h("text", { x: 22, y: 29 }, !enabled ? "off" : time ? duration(time) : "–"));
}

// showGraph spreads the columns over the panel, or shrinks them a little before it lets it scroll.
export function showGraph(stages) {
  const tight = stages.map((stage) => layOut(stage, leastGap));
  const total = (key) => tight.reduce((sum, layout) => sum + layout[key], 0);
  const room = byId("graph").clientWidth - figureMargin * (stages.length + 1);
  const gap = Math.min(leastGap + Math.max(room - total("width"), 0) / (total("gaps") || 1), widestGap);
  const scale = Math.min(Math.max(room / total("width"), leastScale), 1);
  render(byId("graph"), stages.map((stage) => {
    const { nodes, routes, width, height } = layOut(stage, gap), critical = stage.critical ?? [];
    return h("figure", null,
      h("figcaption", null, stage.name),
      h("svg", { width: width * scale, height: height * scale, viewBox: `0 0 ${width} ${height}` },
        routes.map((route) => drawEdge(route, critical)), nodes.map((node) => drawNode(node, critical))));
  }));
}

const hint = "Point at an arrow to see why a system waits.";
render(byId("reason"), hint);
for (const type of ["pointerover", "focusin"]) {
  byId("graph").addEventListener(type, ({ target }) => render(byId("reason"), target.closest(".edge")?.firstChild.textContent ?? hint));
}
byId("graph").onpointerleave = () => render(byId("reason"), hint);
