// This panel stacks the systems' times over the last readings.

import { applyColour, colour } from "./colours.js";
import { byId, fitCanvas, render } from "./dom.js";
import { onNewRun } from "./server.js";
import { duration } from "./words.js";

const canvas = byId("chart"), kept = 60;
let readings = [];

onNewRun(() => (readings = []));

const sum = (layers) => layers.reduce((total, layer) => total + layer.time, 0);

export function showChart(stages) {
  const layers = stages.flatMap((stage) => [
    ...stage.systems.map(({ name, time }) => ({ tint: colour(name), time })),
    { tint: applyColour, time: stage.apply },
  ]);
  const total = sum(layers);
  if (total > 0 && total !== readings.at(-1)?.total) readings.push({ layers, total });
  if (readings.length > kept) readings.shift();

  fitCanvas(canvas);
  const g = canvas.getContext("2d"), { width, height } = canvas;
  const most = Math.max(1, ...readings.map((reading) => reading.total));
  const edge = (i) => Math.round((width * (kept - readings.length + i)) / kept);
  g.clearRect(0, 0, width, height);
  readings.forEach((reading, i) => {
    let y = height;
    for (const { tint, time } of reading.layers) {
      const thickness = (height * time) / most;
      y -= thickness;
      g.fillStyle = tint;
      g.fillRect(edge(i), y, edge(i + 1) - edge(i) - 1, thickness);
    }
  });
  canvas.ariaLabel = `The systems' times in the last ${readings.length} readings`;
  render(byId("peak"), readings.length > 0 && `peak ${duration(most)}`);
}
