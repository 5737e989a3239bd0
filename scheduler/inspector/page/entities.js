// The entity browser. A page keeps its entities while their values refresh, so that they can be read and clicked.

import { byId, classes, h, render } from "./dom.js";
import { getJSON } from "./server.js";
import { count, plural, shortName } from "./words.js";

const pageSize = 12;
let filter = [], offered = [], chosen = null, lastAlive = null;
let starts = [0]; // where this page and those before it begin
let page = { rows: [], next: 0, total: 0, stale: true };

export const selected = () => chosen;

const link = (id) => h("button", { class: "link", on: () => select(id) }, id);

export function showValue({ name, text, disabled, target }) {
  return h("div", { class: classes({ value: true, off: disabled }) },
    h("b", { title: name }, shortName(name)), target && ["→ ", link(target)], disabled && "disabled",
    text !== "{}" && h("code", null, text));
}

function showDetail(entity) {
  const note = (text) => h("p", { class: "empty" }, text);
  const family = (title, ids, more) => h("div", { class: "value" }, h("b", null, title), ids.map((id) => [link(id), " "]), more > 0 && `and ${count(more)} more`);
  const remembered = entity.dead === true && lastAlive === entity.id;
  render(byId("selected"), entity.id, entity.disabled && ", disabled", remembered && ", despawned; these are the last values seen");
  byId("detail").classList.toggle("off", remembered);
  if (remembered) return;
  lastAlive = entity.dead ? null : entity.id;
  if (entity.dead) return render(byId("detail"), note("This entity is not alive."));
  render(byId("detail"),
    entity.valueCount === 0 && note("No components."),
    entity.values.map(showValue),
    entity.valueCount > entity.values.length && note(`and ${count(entity.valueCount - entity.values.length)} more`),
    entity.parent && family("Parent", [entity.parent]),
    entity.children && family("Children", entity.children, entity.childCount - entity.children.length));
}

function showPage() {
  render(byId("rows"), page.rows.map(({ id, dead, disabled, values }) =>
    h("button", { class: classes({ row: true, selected: id === chosen, dead, off: dead || disabled }), on: () => select(id) },
      h("span", { class: "id" }, id),
      h("span", { class: "clip" }, dead ? "despawned" : values.map(({ name, text, target }) =>
        [h("b", null, shortName(name)), h("span", { class: "dim" }, target && `→${target}`, text !== "{}" && (text[0] === "{" ? text : `(${text})`))])))));
  const ended = page.next >= page.total;
  byId("previous").disabled = starts.length === 1;
  byId("next").disabled = page.searching || ended;
  render(byId("place"), page.searching
    ? `Searching… ${count(page.next)} of ${count(page.total)}`
    : `${page.rows.length > 0 ? `Page ${starts.length}` : starts.length > 1 ? "No more matches" : "No match"} · ${plural(page.total, "entity", "entities")} in the world`);
}

// load searches from the page's start until the page is full. A later call ends an earlier one.
async function load() {
  const mine = (page = { rows: [], next: starts.at(-1), total: page.total, searching: true });
  const query = [["search", byId("search").value], ...filter.map((name) => ["with", name])];
  try {
    while (mine.searching) {
      const { rows, next, total } = await getJSON("entities", [...query, ["from", mine.next], ["limit", pageSize - mine.rows.length]]);
      if (page !== mine) return;
      mine.rows.push(...(rows ?? []));
      Object.assign(mine, { next, total, searching: mine.rows.length < pageSize && next < total });
      showPage();
    }
  } catch {
    Object.assign(mine, { searching: false, stale: true }); // the header says why, and the next refresh tries again
  }
}

const fetchValues = (ids) => getJSON("values", ids.map((id) => ["id", id]));

async function refreshDetail() {
  const [entity] = await fetchValues([chosen]);
  if (entity.id === chosen) showDetail(entity);
}

export async function refreshEntities() {
  if (chosen) await refreshDetail();
  const mine = page, unfiltered = filter.length === 0 && !byId("search").value;
  if (mine.searching) return;
  if (mine.rows.length > 0) mine.rows = await fetchValues(mine.rows.map((row) => row.id));
  if (page !== mine) return;
  const dead = mine.rows.filter((row) => row.dead).length;
  if (mine.stale || 4 * dead > mine.rows.length || (unfiltered && mine.rows.length < pageSize)) load();
  else showPage();
}

export function select(id) {
  chosen = id;
  if (page.rows.length > 0) showPage();
  refreshDetail().catch(() => {});
}

function restart() {
  starts = [0];
  load();
}

// offerComponents fills the menu of filters. Its last entry stands for a filter by several.
export function offerComponents(components = offered) {
  offered = components;
  render(byId("with"),
    h("option", { value: "" }, "Any component"),
    offered.map(({ name }) => h("option", { value: name, title: name }, shortName(name))),
    filter.length > 1 && h("option", { disabled: true }, filter.map(shortName).join(" + ")));
  byId("with").selectedIndex = 1 + (filter.length > 1 ? offered.length : offered.findIndex(({ name }) => name === filter[0]));
}

export function filterBy(names) {
  filter = names;
  offerComponents();
  restart();
  byId("entities-panel").scrollIntoView({ block: "nearest" });
}

byId("search").oninput = restart;
byId("with").onchange = ({ target }) => filterBy(target.value ? [target.value] : []);
byId("next").onclick = () => {
  if (page.searching) return;
  starts.push(page.next);
  load();
};
byId("previous").onclick = () => {
  if (starts.length > 1) starts.pop();
  load();
};
