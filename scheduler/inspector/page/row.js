// A row shows an entity in one line of the list.

import { select, selected } from "./detail.js";
import { classes, h, unlessSelecting } from "./dom.js";

const longestString = 32;

const shortenStrings = (text) => text.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) =>
  quoted.length > longestString + 4 ? `${[...quoted].slice(0, longestString).join("")}…"` : quoted);

// The server searches this very text, so that whatever is copied from a row finds it.
function rowText({ disabled, parent, childOf, values }) {
  const item = (label, detail) => [h("b", null, label), h("span", { class: "dim" }, detail), " "];
  return [
    disabled && "disabled ",
    values.map(({ label, text, fields, target, disabled }) => item(label, [
      target && `→${target}`, fields && shortenStrings(fields[0].name ? text : `(${text})`), disabled && " disabled",
    ])),
    parent && item(childOf, `→${parent}`),
  ];
}

export const showRow = (row) => h("div", {
  role: "button", tabindex: 0, on: unlessSelecting(() => select(row.id)),
  class: classes({ row: true, selected: row.id === selected(), dead: row.dead, off: row.dead || row.disabled }),
}, h("span", { class: "id" }, row.id), " ", row.dead ? "despawned" : rowText(row));
