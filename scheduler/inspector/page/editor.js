// In this form a value is edited, or a removal is confirmed.

import { byId, h, render } from "./dom.js";
import { notify } from "./notice.js";
import { control, getJSON, onChange, onNewRun, viewed } from "./server.js";

const form = byId("editor"), input = byId("editor-value");
let request = null; // The form would ask for this, and add its value.
let sent = null; // This request waits for its answer.
let opener = null; // This element had the focus before the form.
let addable = [];

const canEdit = () => document.body.classList.contains("editable");

function close() {
  if (form.contains(document.activeElement)) opener.focus();
  request = null;
  form.hidden = true;
}

function show(title, button, pairs) {
  if (!form.contains(document.activeElement)) opener = document.activeElement;
  request = pairs;
  render(byId("editor-title"), title);
  render(byId("editor-apply"), button);
  render(byId("editor-error"));
  form.hidden = byId("editor-apply").disabled = false;
  input.hidden = byId("editor-type").hidden = true;
}

// load fills in the text to start from. Nothing can be applied until that has come.
async function load(query) {
  const mine = request;
  byId("editor-apply").disabled = input.hidden = true;
  render(byId("editor-error"));
  try {
    const text = await getJSON("json", query);
    if (request !== mine) return;
    byId("editor-apply").disabled = input.hidden = false;
    input.value = text;
    if (!byId("editor-type").hidden) return;
    input.focus();
    input.select();
  } catch (error) {
    if (request === mine) render(byId("editor-error"), error.message);
  }
}

const pairsOf = ({ name, target }, id) => [["type", name], ...(id ? [["id", id]] : []), ...(target ? [["target", target]] : [])];
const nameOf = ({ label, target }) => (target ? `${label}→${target}` : label);

// edit opens a field of a value. The id is that of its entity, and is absent for a resource.
export function edit(value, id, path) {
  if (!canEdit()) return;
  const subject = [...pairsOf(value, id), ...path.map((name) => ["field", name])];
  show(`${[nameOf(value), ...path].join(".")}${id ? ` of ${id}` : ""}`, "Set", [["action", "set"], ...subject]);
  load(subject);
}

function confirm(title, button, pairs) {
  show(title, button, pairs);
  byId("editor-apply").focus();
}

export const remove = (value, id) => confirm(`Remove ${nameOf(value)} from ${id}?`, "Remove", [["action", "remove"], ...pairsOf(value, id)]);

export const despawn = (id) => confirm(`Despawn ${id}, with any descendants?`, "Despawn", [["action", "despawn"], ["id", id]]);

export const offerTypes = (names, labels) => (addable = names.map((name) => ({ name, label: labels[name] })));

export function add(id, held) {
  const menu = byId("editor-type"), lacking = addable.filter(({ name }) => !held.some((value) => value.name === name));
  show(`Add to ${id}`, "Add", null);
  render(menu, h("option", { value: "" }, "Choose a component"), lacking.map(({ name, label }) => h("option", { value: name }, label)));
  Object.assign(menu, { hidden: false, selectedIndex: 0 });
  byId("editor-apply").disabled = true;
  menu.focus();
  menu.onchange = () => {
    if (!menu.value) return add(id, held);
    request = [["action", "add"], ["id", id], ["type", menu.value]];
    load([["type", menu.value], ["zero", 1]]);
  };
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (request === sent) return;
  const mine = (sent = request), title = byId("editor-title").textContent;
  try {
    await control([...mine, ["value", input.hidden ? "" : input.value]]);
    if (request === mine) close();
  } catch (error) {
    if (request === mine) render(byId("editor-error"), error.message);
    else notify(`The edit "${title}" has failed. ${error.message}`);
  }
  if (sent === mine) sent = null;
};
// The form does not have the focus while its value is on its way, or if that cannot be edited.
addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && close());
input.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  }
};
byId("editor-cancel").onclick = close;
onNewRun(close);
onChange(() => viewed() && close());
