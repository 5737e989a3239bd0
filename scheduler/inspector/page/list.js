// The list of entities. It searches again and again, and between slow searches refreshes the rows that it has.

import { recall, remember } from "./address.js";
import { select, selected } from "./detail.js";
import { byId, classes, h, render, unlessSelecting } from "./dom.js";
import { getJSON, onNewRun } from "./server.js";
import { plural } from "./words.js";

const pageSize = 12, origin = { from: 0, index: 0 }, longestString = 32;
// After a search the list rests so many times as long as that took.
const rest = 3;

let filter = { names: recall("with"), exact: recall("exact").length > 0 };
let offered = [], labels = {}, worldSize = 0;
let starts = [origin]; // where this page and those before it begin
let page = { rows: [] }; // what is shown
let pending = null; // the search that is under way
let due = 0; // when to search again

export const searching = () => pending?.slow === true;

const criteria = () => [
  ["fields", 1], ["search", byId("search").value], ...filter.names.map((name) => ["with", name]), ...(filter.exact ? [["exact", 1]] : []),
];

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

function summary() {
  if (!page.done || (searching() && page.rows.length === 0)) {
    return pending?.slow ? `Searching… ${Math.floor((100 * pending.next) / pending.total)}%` : "Searching…";
  }
  return page.rows.length > 0 ? `Page ${starts.length}` : starts.length > 1 ? "No more matches" : "No match";
}

export function showList(entities = worldSize) {
  worldSize = entities;
  render(byId("rows"), page.rows.map((row) =>
    h("div", {
      role: "button", tabindex: 0, on: unlessSelecting(() => select(row.id)),
      class: classes({ row: true, selected: row.id === selected(), dead: row.dead, off: row.dead || row.disabled }),
    }, h("span", { class: "id" }, row.id), " ", row.dead ? "despawned" : rowText(row))));
  byId("previous").disabled = starts.length === 1;
  byId("next").disabled = !page.done || page.next >= page.total;
  const id = byId("search").value.trim(), mentions = () => setSearch(`→${id}`);
  render(byId("place"), `${summary()} · ${plural(worldSize, "entity", "entities")} in the world`,
    /^\d+v\d+$/.test(id) && [" · ", h("button", { class: "link", on: mentions }, `find what mentions ${id}`)]);
}

// search fills a page. Unless that is a new one, the old rows stay until it has ended. A later call ends an earlier one.
async function search(isNew) {
  const began = performance.now(), query = criteria(), { from, index } = starts.at(-1);
  const mine = (pending = { rows: [], next: from, index });
  if (isNew) page = mine;
  try {
    while (!mine.done) {
      showList();
      const { rows, ...place } = await getJSON("entities", [...query, ["from", mine.next], ["index", mine.index], ["limit", pageSize - mine.rows.length]]);
      if (pending !== mine) return;
      mine.rows.push(...(rows ?? []));
      Object.assign(mine, place, { slow: true, done: mine.rows.length === pageSize || place.next >= place.total });
    }
    page = mine;
    due = performance.now() + rest * (performance.now() - began);
  } catch {
    if (pending !== mine) return;
    due = 0; // the header says why, and the next refresh tries again
  }
  pending = null;
  showList();
}

export async function refreshList() {
  if (!pending && performance.now() >= due) return void search(false);
  const mine = page;
  if (!mine.done || mine.rows.length === 0) return;
  const rows = await getJSON("values", [...criteria(), ...mine.rows.map((row) => ["id", row.id])]);
  if (page !== mine) return;
  if (rows.some((row) => row.dead || row.unmatched)) due = 0;
  mine.rows = rows.filter((row) => !row.unmatched);
  mine.done = mine.rows.length > 0;
  showList();
}

// searchAgain is for when the world is known to have changed.
export const searchAgain = () => search(false);

function restart() {
  starts = [origin];
  remember("search", byId("search").value);
  remember("with", ...filter.names);
  remember("exact", filter.exact && "1");
  search(true);
}

function setSearch(text) {
  byId("search").value = text;
  restart();
}

// offerComponents fills the menu of filters. Its last entry stands for a filter that is none of the others.
export function offerComponents(components = offered, names = labels) {
  [offered, labels] = [components, names];
  const label = (name) => labels[name] ?? name;
  const plain = !filter.exact && filter.names.length <= 1, position = offered.findIndex(({ name }) => name === filter.names[0]);
  const listed = plain && (position >= 0 || filter.names.length === 0);
  render(byId("with"),
    h("option", { value: "" }, "Any component"),
    offered.map(({ name }) => h("option", { value: name, title: name }, label(name))),
    !listed && h("option", { disabled: true }, filter.exact && "Exactly ", filter.names.map(label).join(" + ") || "no components"));
  const index = 1 + (listed ? position : offered.length);
  if (byId("with").selectedIndex !== index) byId("with").selectedIndex = index;
}

// filterBy lists the entities that have some components, or with exact those of one archetype.
export function filterBy(names, exact = false) {
  filter = { names, exact };
  offerComponents();
  restart();
  byId("entities-panel").scrollIntoView({ block: "nearest" });
}

onNewRun((earlier) => {
  if (!earlier) return;
  [starts, page, pending, due] = [[origin], { rows: [] }, null, 0];
  showList();
});
byId("search").value = recall("search")[0] ?? "";
byId("search").oninput = restart;
byId("search").onkeydown = ({ key }) => void (key === "Enter" && restart());
byId("with").onchange = ({ target }) => filterBy(target.value ? [target.value] : []);
byId("next").onclick = () => {
  starts.push({ from: page.next, index: page.index });
  search(true);
};
byId("previous").onclick = () => {
  starts.pop();
  search(true);
};
