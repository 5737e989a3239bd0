// This module gives each system a colour.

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
