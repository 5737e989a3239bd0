// This module keeps the search and the open entity in the page's address, so that a reload or a link shows the same.

const kept = new URLSearchParams(location.hash.slice(1));

export const recall = (name) => kept.getAll(name);

// Browsers drop or refuse changes of the address that come as fast as typing, so these are a little apart.
const leastInterval = 150;
let resting = false;

function write() {
  resting = location.hash.slice(1) !== String(kept);
  if (!resting) return;
  history.replaceState(null, "", `#${kept}`);
  setTimeout(write, leastInterval);
}

export function remember(name, ...values) {
  kept.delete(name);
  for (const value of values.filter(Boolean)) kept.append(name, value);
  if (!resting) write();
}

addEventListener("hashchange", () => location.reload());
