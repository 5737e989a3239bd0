// Elements are built here alone, and strings only ever become text nodes and attributes.

export const byId = (id) => document.getElementById(id);

// h describes an element. The attribute "on" is its click handler, and "vars" has its CSS properties.
export const h = (tag, attributes, ...children) => ({
  tag,
  attributes: attributes ?? {},
  children: children.flat(Infinity).filter((child) => child || child === 0),
});

export const classes = (set) => Object.keys(set).filter((name) => set[name]).join(" ");

// render makes parent's children match the descriptions. It keeps the nodes that it can,
// so that focus, hover, selections and clicks survive the next refresh.
export function render(parent, ...descriptions) {
  const wanted = h("", null, descriptions).children;
  wanted.forEach((description, i) => {
    const old = parent.childNodes[i];
    const node = description.tag ? element(parent, old, description) : text(old, String(description));
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function text(old, data) {
  if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(data);
  if (old.data !== data) old.data = data;
  return old;
}

function element(parent, old, { tag, attributes: { on, vars, checked, ...plain }, children }) {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const node = old?.localName === tag ? old : document.createElementNS(namespace, tag);
  for (const name of node.getAttributeNames()) {
    if (!(name in plain) && !(name === "style" && vars)) node.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(plain)) {
    if (value === false) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  for (const [name, value] of Object.entries(vars ?? {})) node.style.setProperty(name, value);
  if (checked !== undefined) node.checked = checked;
  node.onclick = on ?? null;
  render(node, children);
  return node;
}

// fitCanvas gives a canvas as many pixels as it covers, up to two for each CSS pixel, and returns that ratio.
export function fitCanvas(canvas) {
  const ratio = Math.min(devicePixelRatio, 2);
  const width = Math.round(canvas.clientWidth * ratio), height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return ratio;
}

// unlessSelecting wraps a click handler, so that dragging over text to copy it is no click.
export const unlessSelecting = (handler) => (event) => {
  const selection = getSelection();
  if (selection.isCollapsed || !event.currentTarget.contains(selection.focusNode)) handler(event);
};
