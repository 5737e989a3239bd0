// One frame, with a lane for each worker. It holds still under the pointer.

import { byId, fitCanvas, render } from "./dom.js";
import { applyColour, colour, duration, plural, systemName } from "./words.js";

const canvas = byId("timeline"), hint = "a recent frame; point at a job to hold it";
const left = 64, stageHeight = 20, axisHeight = 18;
let boxes = [], held = false;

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

export function showTimeline(spans, workers) {
  if (held) return;
  const lanes = Math.max(Math.min(workers, 64), ...spans.map((span) => span.worker + 1));
  const lane = lanes > 8 ? 15 : 28, bottom = stageHeight + lanes * lane;
  canvas.style.height = `${bottom + axisHeight}px`;
  const ratio = fitCanvas(canvas), width = canvas.clientWidth - left, g = canvas.getContext("2d");
  const total = Math.max(1, ...spans.map((span) => span.start + span.duration));
  g.reset();
  g.scale(ratio, ratio);
  g.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  g.textBaseline = "middle";

  for (let worker = 0; worker < lanes; worker++) {
    g.fillStyle = "#0b0e14";
    g.fillRect(left, stageHeight + worker * lane, width, lane - 3);
    g.fillStyle = "#8793a8";
    g.fillText(`worker ${worker}`, 0, stageHeight + (worker + 0.5) * lane - 1);
  }
  for (let t = 0; spans.length > 0 && t < total; t += tickStep(total, width)) {
    const x = left + Math.round((t / total) * width), text = t ? duration(t) : "0";
    g.fillRect(x, bottom, 1, 12);
    if (x + 5 + g.measureText(text).width < left + width) g.fillText(text, x + 5, bottom + 8);
  }

  boxes = spans.map((span) => ({
    span, x: left + (span.start / total) * width, width: (span.duration / total) * width,
    y: span.kind === "stage" ? 0 : stageHeight + span.worker * lane,
    height: (span.kind === "stage" ? stageHeight : lane) - 3,
  }));
  for (const { span, x, y, width, height } of boxes) {
    g.fillStyle = span.kind === "stage" ? "#242c3b" : applying(span) ? applyColour : colour(span.name);
    g.fillRect(x, y, Math.max(width, 0.6), height);
    g.fillStyle = "#0b0e1440";
    if (width > 3) g.fillRect(x + width - 1, y, 1, height);
  }
  for (const { span, text, x, y, end, height } of runs()) {
    g.fillStyle = span.kind === "stage" || applying(span) ? "#dde3ee" : "#0b0e14";
    if (g.measureText(text).width + 10 < end - x) g.fillText(text, x + 5, y + height / 2 + 0.5);
  }
  render(byId("busy"), spans.length > 0 && `workers busy ${Math.round((100 * busyTime(spans)) / (total * workers))}% of ${duration(total)}`);
}

function describe(span) {
  const what = { stage: "stage", apply: `after ${span.name}` }[span.kind] ?? plural(span.count, span.kind);
  return `${label(span)}: ${what}, ${duration(span.duration)}, from ${duration(span.start)}`;
}

render(byId("span"), hint);
canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
  const box = boxes.findLast((b) => x >= b.x - 1 && x <= b.x + b.width + 1 && y >= b.y && y <= b.y + b.height);
  held = Boolean(box);
  render(byId("span"), box ? describe(box.span) : hint);
};
canvas.onpointerleave = () => {
  held = false;
  render(byId("span"), hint);
};
