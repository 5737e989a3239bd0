// What the page keeps in its address, so that a reload or a link shows the same.

const kept = new URLSearchParams(location.hash.slice(1));

export const recall = (name) => kept.getAll(name);

export function remember(name, ...values) {
  kept.delete(name);
  for (const value of values.filter(Boolean)) kept.append(name, value);
  history.replaceState(null, "", `#${kept}`);
}

addEventListener("hashchange", () => location.reload());
