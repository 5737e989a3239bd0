// This panel draws the entities in space. Small dots are blended into pixels here, which is several times
// faster than a path for each; large ones are left to the canvas.

import { byId, fitCanvas, render } from "./dom.js";
import { onNewRun, viewed } from "./server.js";
import { count, plural } from "./words.js";

const canvas = byId("scene"), g = canvas.getContext("2d");
const boundsBytes = 32, dotWords = 6, largeRadius = 3;
const mostTrails = 32, trailLength = 900;
const home = { zoom: 1, x: 0, y: 0 }, nowhere = [Infinity, Infinity, -Infinity, -Infinity];

let floats = new Float32Array(), words = new Uint32Array(), image = null, marked = null;
let bounds = nowhere;
let trails = new Map(); // In a scene of few dots, each id has a trail.
let view = home; // Its x and y shift the centre, in world units.

const idAt = (i) => `${words[i + 4]}v${words[i + 5]}`;
const cssColour = (rgb) => `#${(rgb & 0xffffff).toString(16).padStart(6, "0")}`;

export function showScene(buffer, selected) {
  floats = new Float32Array(buffer, boundsBytes);
  words = new Uint32Array(buffer, boundsBytes);
  marked = selected?.split("v").map(Number);
  const given = [...new Float64Array(buffer, 0, 4)];
  if (given.every(Number.isFinite) && given[2] > given[0] && given[3] > given[1]) bounds = given;
  else growBounds();
  trails = words.length / dotWords <= mostTrails && !viewed() ? extendTrails() : new Map();
  draw();
}

export function showSceneNote(entities) {
  const dots = words.length / dotWords;
  render(byId("scene-note"), dots < entities ? `${count(dots)} of ${plural(entities, "entity", "entities")}` : plural(dots, "dot"));
}

onNewRun(() => {
  [floats, words, bounds, trails, view] = [new Float32Array(), new Uint32Array(), nowhere, new Map(), home];
  draw();
});

function extendTrails() {
  const next = new Map();
  for (let i = 0; i < floats.length; i += dotWords) {
    if (next.has(idAt(i)) || words[i + 5] === 0) continue;
    const points = trails.get(idAt(i))?.points ?? [], [x, y] = points.at(-1) ?? [];
    if (x !== floats[i] || y !== floats[i + 1]) points.push([floats[i], floats[i + 1]]);
    next.set(idAt(i), { points: points.slice(-trailLength), rgb: words[i + 3] });
  }
  return next;
}

function growBounds() {
  for (let i = 0; i < floats.length; i += dotWords) {
    const x = floats[i], y = floats[i + 1], r = floats[i + 2] / 2;
    if (!Number.isFinite(x + y + r)) continue;
    bounds = [Math.min(bounds[0], x - r), Math.min(bounds[1], y - r), Math.max(bounds[2], x + r), Math.max(bounds[3], y + r)];
  }
}

// projection returns how a place becomes a CSS pixel: (x0 + x * scale, y0 - y * scale).
function projection() {
  const [minX, minY, maxX, maxY] = bounds, { clientWidth: width, clientHeight: height } = canvas;
  const scale = 0.96 * view.zoom * Math.min(width / (maxX - minX || 1), height / (maxY - minY || 1));
  return { scale, x0: width / 2 - ((minX + maxX) / 2 + view.x) * scale, y0: height / 2 + ((minY + maxY) / 2 + view.y) * scale };
}

function blend(x, y, radius, rgb) {
  const { data, width, height } = image, reach = radius + 0.5;
  const red = (rgb >> 16) & 255, green = (rgb >> 8) & 255, blue = rgb & 255;
  for (let row = Math.max(Math.ceil(y - reach), 0); row < Math.min(y + reach, height); row++) {
    for (let column = Math.max(Math.ceil(x - reach), 0); column < Math.min(x + reach, width); column++) {
      const cover = Math.min(reach - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1), at = 4 * (row * width + column);
      if (cover <= 0) continue;
      data[at] += (red - data[at]) * cover;
      data[at + 1] += (green - data[at + 1]) * cover;
      data[at + 2] += (blue - data[at + 2]) * cover;
    }
  }
}

function circle(x, y, radius) {
  g.beginPath();
  g.arc(x, y, radius, 0, 2 * Math.PI);
}

function draw() {
  const ratio = fitCanvas(canvas), { scale, x0, y0 } = projection(), large = [];
  if (canvas.width === 0 || canvas.height === 0) return;
  if (image?.width !== canvas.width || image.height !== canvas.height) image = g.createImageData(canvas.width, canvas.height);
  new Uint32Array(image.data.buffer).fill(0xff0b0705);
  const least = ratio * (floats.length / dotWords > 2000 ? 0.65 : 1.5);
  let ring = null;
  for (let i = 0; i < floats.length; i += dotWords) {
    const x = (x0 + floats[i] * scale) * ratio, y = (y0 - floats[i + 1] * scale) * ratio;
    const radius = Math.max((floats[i + 2] * scale * ratio) / 2 || 0, least);
    if (!(x > -radius && y > -radius && x < image.width + radius && y < image.height + radius)) continue;
    if (radius < largeRadius * ratio) blend(x, y, radius, words[i + 3]);
    else large.push([x, y, radius, words[i + 3]]);
    if (marked && words[i + 4] === marked[0] && words[i + 5] === marked[1]) ring = [x, y, radius + 5 * ratio];
  }
  g.putImageData(image, 0, 0);
  for (const { points, rgb } of trails.values()) {
    Object.assign(g, { strokeStyle: `${cssColour(rgb)}55`, lineWidth: ratio });
    g.beginPath();
    for (const [x, y] of points) g.lineTo((x0 + x * scale) * ratio, (y0 - y * scale) * ratio);
    g.stroke();
  }
  for (const [x, y, radius, rgb] of large) {
    g.fillStyle = cssColour(rgb);
    circle(x, y, radius);
    g.fill();
  }
  if (ring) {
    Object.assign(g, { strokeStyle: "#fff", lineWidth: 1.5 * ratio });
    circle(...ring);
    g.stroke();
  }
}

function nearest(x, y) {
  const { scale, x0, y0 } = projection();
  let best = null, least = 16;
  for (let i = 0; i < floats.length; i += dotWords) {
    const distance = Math.hypot(x0 + floats[i] * scale - x, y0 - floats[i + 1] * scale - y) - (floats[i + 2] * scale) / 2;
    if (distance < least && words[i + 5] !== 0) [best, least] = [idAt(i), distance];
  }
  return best;
}

function setView(next) {
  view = next;
  draw();
}

let dragged = 0;
canvas.onpointerdown = (event) => {
  dragged = 0;
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = ({ buttons, movementX, movementY }) => {
  if (buttons !== 1) return;
  const { scale } = projection();
  dragged += Math.hypot(movementX, movementY);
  if (scale > 0) setView({ ...view, x: view.x - movementX / scale, y: view.y + movementY / scale });
};
canvas.ondblclick = () => setView(home);
canvas.addEventListener("wheel", (event) => {
  const { scale } = projection();
  if (!(event.ctrlKey || event.metaKey) || !(scale > 0)) return;
  event.preventDefault();
  const zoom = Math.min(Math.max(view.zoom * Math.exp(-event.deltaY / 300), 0.1), 1000);
  const shift = (1 - view.zoom / zoom) / scale; // This keeps the place under the pointer still.
  setView({
    zoom,
    x: view.x + (event.offsetX - canvas.clientWidth / 2) * shift,
    y: view.y - (event.offsetY - canvas.clientHeight / 2) * shift,
  });
}, { passive: false });

export function onPick(pick) {
  canvas.onclick = (event) => {
    const id = dragged < 4 && event.detail < 2 && nearest(event.offsetX, event.offsetY);
    if (id) pick(id);
  };
}
