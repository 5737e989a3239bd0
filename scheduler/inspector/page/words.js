// How numbers and names are shown.

export const count = (n) => Math.round(n).toLocaleString("en");

export const plural = (n, one, many = one + "s") => `${count(n)} ${Math.round(n) === 1 ? one : many}`;

function scaled(n, step, units) {
  let unit = 0;
  for (; n >= 999.5 && unit < units.length - 1; unit++) n /= step;
  return `${unit ? n.toPrecision(3) : Math.round(n)} ${units[unit]}`;
}

export const duration = (nanoseconds) => scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);

export const bytes = (n) => scaled(n, 1000, ["B", "kB", "MB", "GB"]);

let systemLabels = new Map();

export function learnSystems(stages) {
  systemLabels = new Map(stages.flatMap((stage) => stage.systems.map(({ name, label }) => [name, label])));
}

export const systemName = (name) => systemLabels.get(name) ?? name;

const palette = [
  "#5ccfe6", "#c3a6ff", "#87d96c", "#f28779", "#73a9ff", "#f5d76e",
  "#5fe0b7", "#f590c8", "#b4c7e7", "#d9a877", "#9a8cff", "#c6e377",
];
const colours = new Map();

// colour returns a system's colour, which is the same in every panel.
export function colour(name) {
  if (!colours.has(name)) colours.set(name, palette[colours.size % palette.length]);
  return colours.get(name);
}

export const applyColour = "#66738a";
