// This panel shows one frame, with a lane for each worker. It holds still under the pointer, and while it is zoomed.

import { applyColour, colour } from "./colours.js";
import { byId, fitCanvas, h, render } from "./dom.js";
import { onNewRun } from "./server.js";
import { duration, plural, systemName } from "./words.js";

const canvas = byId("timeline"), hint = "a recent frame; point at a job, or drag over a stretch to zoom in";
const left = 64, stageHeight = 20, axisHeight = 18;
// Lanes get thinner so that all fit into mostHeight. With more than a few workers, the idle ones have none.
const few = 8, mostHeight = 448, thinnest = 3, thickest = 28, textHeight = 13;

let frame = { spans: [], workers: 1 }, boxes = [];
let zoom = null; // This stretch of time is shown.
let lanesHeight = 0; // It only grows, so that the page beneath holds still.
let pointed = null, drag = null;

// A piece that belongs to no system is part of applying commands.
const applying = (span) => span.kind === "apply" || (span.kind === "piece" && !span.name);
const label = (span) => (applying(span) ? "apply commands" : systemName(span.name));

function tickStep(total, width) {
  const least = total / Math.max(width / 110, 1), power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((n) => n * power).find((step) => step >= least);
}

// busyTime adds up the time in which a worker ran anything. Pieces may lie inside jobs.
function busyTime(spans) {
  const ends = [];
  let sum = 0;
  for (const { kind, worker, start, duration } of spans) {
    if (kind === "stage") continue;
    const from = Math.max(start, ends[worker] ?? 0);
    ends[worker] = Math.max(from, start + duration);
    sum += ends[worker] - from;
  }
  return sum;
}

// runs joins each worker's neighbouring boxes of one name, to find room for a label.
function runs() {
  const all = [], latest = new Map();
  for (const box of boxes) {
    const run = latest.get(box.y);
    if (run?.text === label(box.span) && box.x < run.end + 4) run.end = Math.max(run.end, box.x + box.width);
    else latest.set(box.y, all[all.push({ ...box, text: label(box.span), end: box.x + box.width }) - 1]);
  }
  return all;
}

const tint = (span) => (span.kind === "stage" ? "#242c3b" : applying(span) ? applyColour : colour(span.name));
const frameTime = () => Math.max(1, ...frame.spans.map((span) => span.start + span.duration));
const stretch = () => zoom ?? { start: 0, end: frameTime() };

export function showTimeline({ timeline, workers, timelineCut }) {
  if (!pointed && !zoom && !drag) frame = { spans: timeline ?? [], workers, cut: timelineCut };
  draw();
  const { spans } = frame, jobs = spans.filter((span) => span.kind !== "stage"), active = new Set(jobs.map((span) => span.worker)).size;
  render(byId("busy"), spans.length > 0 && [
    frame.cut && "too many jobs, so only the start is shown · ",
    active < frame.workers && `${active} of ${frame.workers} had jobs · `,
    `workers busy ${Math.round((100 * busyTime(spans)) / (frameTime() * frame.workers))}% of ${duration(frameTime())}`,
  ]);
  const key = new Map(jobs.map((span) => [label(span), tint(span)]));
  render(byId("key"), [...key.keys()].sort().map((text) => h("span", { vars: { "--colour": key.get(text) } }, text)));
}

function drawLanes(g, lanes, lane, width) {
  const every = 2 ** Math.max(Math.ceil(Math.log2(textHeight / lane)), 0);
  for (const [worker, i] of lanes) {
    g.fillStyle = "#0b0e14";
    g.fillRect(left, stageHeight + i * lane, width, lane - gapOf(lane));
    g.fillStyle = "#8793a8";
    if (i % every === 0) g.fillText(`worker ${worker}`, 0, stageHeight + (i + 0.5) * lane - 1);
  }
}

const gapOf = (lane) => (lane > textHeight ? 3 : 1);

function draw() {
  const { spans, workers } = frame, { start, end } = stretch();
  const listed = new Set([0, ...Array(workers > few ? 0 : workers).keys(), ...spans.map((span) => span.worker)]);
  const lanes = new Map([...listed].sort((a, b) => a - b).map((worker, i) => [worker, i]));
  const lane = Math.min(Math.max(Math.floor(mostHeight / lanes.size), thinnest), thickest);
  lanesHeight = Math.max(lanesHeight, lanes.size * lane);
  const bottom = stageHeight + lanesHeight;
  canvas.style.height = `${bottom + axisHeight}px`;
  const ratio = fitCanvas(canvas), width = canvas.clientWidth - left, g = canvas.getContext("2d");
  const xOf = (time) => left + Math.min(Math.max((time - start) / (end - start), 0), 1) * width;
  g.reset();
  g.scale(ratio, ratio);
  g.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  g.textBaseline = "middle";

  drawLanes(g, lanes, lane, width);
  for (let t = 0; spans.length > 0 && t < end - start; t += tickStep(end - start, width)) {
    const x = Math.round(xOf(start + t)), text = t ? (zoom ? "+" : "") + duration(t) : start ? duration(start) : "0";
    g.fillRect(x, bottom, 1, 12);
    if (x + 5 + g.measureText(text).width < left + width) g.fillText(text, x + 5, bottom + 8);
  }

  boxes = spans.filter((span) => span.start <= end && span.start + span.duration >= start).map((span) => ({
    span, x: xOf(span.start), width: xOf(span.start + span.duration) - xOf(span.start),
    y: span.kind === "stage" ? 0 : stageHeight + lanes.get(span.worker) * lane,
    height: span.kind === "stage" ? stageHeight - 3 : lane - gapOf(lane),
  }));
  const faded = (span) => pointed && pointed.kind !== "stage" && label(pointed) !== label(span);
  for (const { span, x, y, width, height } of boxes) {
    g.fillStyle = tint(span) + (faded(span) ? "55" : "");
    g.fillRect(x, y, Math.max(width, 1), height);
    g.fillStyle = "#0b0e1440";
    if (width > 3) g.fillRect(x + width - 1, y, 1, height);
  }
  for (const { span, text, x, y, end, height } of runs()) {
    g.fillStyle = span.kind === "stage" || applying(span) ? "#dde3ee" : "#0b0e14";
    if (height >= textHeight - 3 && g.measureText(text).width + 10 < end - x) g.fillText(text, x + 5, y + height / 2 + 0.5);
  }
  g.fillStyle = "#ffffff22";
  if (drag) g.fillRect(drag.from, 0, drag.to - drag.from, bottom);
  render(byId("span"), pointed ? describe(pointed) : zoom ? "held while zoomed; double-click to let go" : hint);
}

function describe(span) {
  const what = { stage: "stage", apply: `after ${span.name}` }[span.kind] ?? `${plural(span.count, span.kind)} on worker ${span.worker}`;
  return `${label(span)}: ${what}, ${duration(span.duration)}, from ${duration(span.start)}`;
}

function letGo() {
  zoom = pointed = drag = null;
  draw();
}

canvas.onpointerdown = ({ offsetX, pointerId, button }) => {
  if (button !== 0) return;
  drag = { from: offsetX, to: offsetX };
  canvas.setPointerCapture(pointerId);
};
canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
  if (drag) drag.to = x;
  pointed = !drag && boxes.findLast((b) => x >= b.x - 2 && x <= b.x + b.width + 2 && y >= b.y && y <= b.y + b.height + 1)?.span;
  draw();
};
canvas.onpointerup = () => {
  const { start, end } = stretch(), width = canvas.clientWidth - left;
  const timeAt = (x) => start + Math.min(Math.max((x - left) / width, 0), 1) * (end - start);
  if (drag && Math.abs(drag.to - drag.from) > 4) {
    const from = timeAt(Math.min(drag.from, drag.to)), to = timeAt(Math.max(drag.from, drag.to));
    if (to - from >= 100) zoom = { start: from, end: to };
  }
  drag = null;
  draw();
};
canvas.onpointerleave = () => {
  pointed = drag = null;
  draw();
};
canvas.ondblclick = letGo;
onNewRun(() => {
  lanesHeight = 0;
  letGo();
});
