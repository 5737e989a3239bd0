// This module holds what the list is asked for: the words to search, and the components that an entity must have.

import { recall, remember } from "./address.js";
import { byId, h, render } from "./dom.js";

const input = byId("search");
let filter = { names: recall("with"), exact: recall("exact").length > 0 };
let offered = [], labels = {}, listener = () => {};

export const onCriteria = (callback) => (listener = callback);

export const searchText = () => input.value;

// criteria returns the search and the filter as parameters of a request.
export const criteria = () => [["search", input.value], ...filter.names.map((name) => ["with", name]), ...(filter.exact ? [["exact", 1]] : [])];

function submit() {
  remember("search", input.value);
  remember("with", ...filter.names);
  remember("exact", filter.exact && "1");
  listener();
}

export function searchFor(text) {
  input.value = text;
  submit();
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
  submit();
  byId("entities-panel").scrollIntoView({ block: "nearest" });
}

input.value = recall("search")[0] ?? "";
input.oninput = submit;
input.onkeydown = ({ key }) => void (key === "Enter" && submit());
byId("with").onchange = ({ target }) => filterBy(target.value ? [target.value] : []);
