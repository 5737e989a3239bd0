// This panel lists entities. It searches again and again, and between slow searches refreshes the rows that it has.

import { byId, h, render } from "./dom.js";
import { criteria, onCriteria, searchFor, searchText } from "./filter.js";
import { showRow } from "./row.js";
import { getJSON, onNewRun } from "./server.js";
import { plural } from "./words.js";

const pageSize = 12, origin = { from: 0, index: 0 };
// After a search the list rests so many times as long as that took.
const rest = 3;

let worldSize = null; // This is the count that the header shows.
let starts = [origin]; // This page and those before it begin here.
let page = { rows: [] }; // This page is shown.
let pending = null; // This search is under way.
let refusal = null; // This says why the last search was refused.
let due = 0; // The next search starts at this time.

export const searching = () => pending?.slow === true;

function summary() {
  if (refusal) return `Could not search: ${refusal}`;
  if (!page.done || (searching() && page.rows.length === 0)) {
    return pending?.slow ? `Searching… ${Math.floor((100 * pending.next) / pending.total)}%` : "Searching…";
  }
  return page.rows.length > 0 ? `Page ${starts.length}` : starts.length > 1 ? "No more matches" : "No match";
}

export function showList(entities = worldSize) {
  worldSize = entities;
  render(byId("rows"), page.rows.map(showRow));
  byId("previous").disabled = starts.length === 1;
  // A button that was disabled during a search would lose the keyboard's focus.
  byId("next").disabled = page.done === true && page.next >= page.total;
  byId("next").ariaDisabled = !page.done;
  const id = searchText().trim(), mentions = () => searchFor(`→${id}`);
  render(byId("place"), summary(), worldSize !== null && ` · ${plural(worldSize, "entity", "entities")} in the world`,
    /^\d+v\d+$/.test(id) && [" · ", h("button", { class: "link", on: mentions }, `find what mentions ${id}`)]);
}

// search fills a page. Unless that is a new one, the old rows stay until it has ended. A later call ends an earlier one.
async function search(isNew) {
  const began = performance.now(), query = [["fields", 1], ...criteria()], { from, index } = starts.at(-1);
  pending?.controller.abort();
  const mine = (pending = { rows: [], next: from, index, controller: new AbortController() });
  if (isNew) [page, refusal] = [mine, null];
  try {
    while (!mine.done) {
      showList();
      const stretch = [["from", mine.next], ["index", mine.index], ["limit", pageSize - mine.rows.length]];
      const { rows, ...place } = await getJSON("entities", [...query, ...stretch], mine.controller.signal);
      if (pending !== mine) return;
      mine.rows.push(...(rows ?? []));
      Object.assign(mine, place, { slow: true, done: mine.rows.length === pageSize || place.next >= place.total });
    }
    [page, refusal] = [mine, null];
    due = performance.now() + rest * (performance.now() - began);
  } catch (error) {
    if (pending !== mine) return;
    // The header speaks of a program that is silent. The next refresh tries again.
    [refusal, due] = [error.silent || error.outdated ? null : error.message, 0];
  }
  pending = null;
  showList();
}

export async function refreshList() {
  if (!pending && performance.now() >= due) return void search(false);
  const mine = page;
  if (!mine.done || mine.rows.length === 0) return;
  const rows = await getJSON("values", [["fields", 1], ...criteria(), ...mine.rows.map((row) => ["id", row.id])]);
  if (page !== mine) return;
  if (rows.some((row) => row.dead || row.unmatched)) due = 0;
  mine.rows = rows.filter((row) => !row.unmatched);
  mine.done = mine.rows.length > 0;
  showList();
}

// searchAgain is for when the world is known to have changed.
export const searchAgain = () => search(false);

onCriteria(() => {
  starts = [origin];
  search(true);
});
onNewRun((earlier) => {
  if (!earlier) return;
  pending?.controller.abort();
  [starts, page, pending, refusal, due] = [[origin], { rows: [] }, null, null, 0];
  showList();
});
byId("next").onclick = () => {
  if (!page.done) return;
  starts.push({ from: page.next, index: page.index });
  search(true);
};
byId("previous").onclick = () => {
  starts.pop();
  search(true);
};
