// This module turns numbers and names into text.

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
