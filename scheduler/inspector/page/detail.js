// This panel shows the open entity, with what the last frame changed in it.

import { recall, remember } from "./address.js";
import { byId, h, render } from "./dom.js";
import { add, despawn } from "./editor.js";
import { notify } from "./notice.js";
import { currentRun, getJSON, onNewRun, viewed } from "./server.js";
import { showValue } from "./value.js";
import { count } from "./words.js";

const listed = 64;
let chosen = null, lastAlive = null, listener = () => {};
let from = { values: 0, children: 0 }; // The two lists start at these positions.

export const selected = () => chosen;
export const onSelect = (callback) => (listener = callback);

export const link = (id) => h("button", { class: "link", on: () => select(id) }, id);

const note = (...text) => h("p", { class: "empty" }, text);

function pager(list, total) {
  const turn = (text, start) => h("button", {
    "aria-label": `${text === "‹" ? "Previous" : "Next"} ${list}`, disabled: start < 0 || start >= total,
    on: () => {
      from[list] = start;
      listener();
    },
  }, text);
  return total > listed && h("p", { class: "pager" },
    `${count(from[list] + 1)}–${count(Math.min(from[list] + listed, total))} of ${count(total)}`, turn("‹", from[list] - listed), turn("›", from[list] + listed));
}

function showChanges({ frame, values }) {
  const marked = (item) => item.change || item.was || item.fields?.some(marked), touched = values?.some(marked);
  byId("changes").hidden = !frame;
  if (!frame) return;
  const said = [...frame.notes, ...(touched ? ["changed the marked values"] : [])];
  render(byId("changes"), `Frame ${count(frame.number)}: ${said.join(", ") || "no change"}`);
}

function showDetail(entity) {
  const { id, dead, values, valueCount, parent, children, childCount } = entity;
  const remembered = dead === true && lastAlive === id && !entity.frame && !viewed();
  render(byId("selected"), id, entity.disabled && " disabled", remembered && " despawned; the last values seen");
  byId("detail-panel").classList.toggle("alive", !dead);
  byId("detail").classList.toggle("off", remembered);
  byId("add").onclick = () => add(id, values);
  byId("despawn").onclick = () => despawn(id);
  showChanges(entity);
  if (remembered) return;
  lastAlive = dead || viewed() ? null : id;
  if (dead) return render(byId("detail"), note("This entity is not alive", viewed() ? " in this frame." : "."));
  render(byId("detail"),
    valueCount === 0 && note("No components."),
    pager("values", valueCount),
    values.map((value) => showValue(value, id)),
    parent && h("div", { class: "value" }, h("b", null, "Parent"), " ", link(parent)),
    children && h("div", { class: "value" }, h("b", null, "Children"), " ", pager("children", childCount), children.map((child) => [link(child), " "])));
}

// refreshDetail asks for changes only while paused, since the frame before must be unpacked for them.
export async function refreshDetail(paused) {
  if (!chosen) return;
  const [entity] = await getJSON("values", [["id", chosen], ["fields", 1], ...Object.entries(from), ...(paused ? [["changes", 1]] : [])]);
  if (entity.id !== chosen) return;
  const totals = { values: entity.valueCount, children: entity.childCount ?? 0 };
  const shrunk = Object.keys(from).filter((list) => from[list] > 0 && from[list] >= totals[list]);
  if (shrunk.length === 0) return showDetail(entity);
  for (const list of shrunk) from[list] = 0;
  listener();
}

export function select(id) {
  if (id !== chosen) {
    [chosen, lastAlive, from] = [id, null, { values: 0, children: 0 }];
    byId("detail-panel").classList.remove("alive");
    byId("detail").classList.remove("off");
    showChanges({});
    render(byId("selected"), id);
    render(byId("detail"), !id && note("Click a row, or a dot in the scene."));
  }
  byId("detail-panel").classList.toggle("open", Boolean(id));
  remember("entity", id);
  remember("run", id && currentRun());
  listener();
}

// An id means another entity in another run.
onNewRun((earlier) => {
  const [id] = recall("entity"), [run = currentRun()] = recall("run"), isNew = Boolean(earlier) || run !== currentRun();
  if (isNew) notify(`The program has restarted, and this is a new run.${id ? ` Entity ${id} was of the earlier run, and has been closed.` : ""}`);
  select(!isNew && /^\d+v\d+$/.test(id) ? id : null);
});
byId("close").onclick = () => select(null);
