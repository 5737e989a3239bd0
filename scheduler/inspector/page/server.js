// Requests to the handler, at addresses relative to the page.

const runHeader = "Weft-Run", patience = 10_000;
const newRunListeners = [];
let run = null, at = null;

// An answer to a question that was put to an earlier run of the program.
export class Outdated extends Error {}

export const currentRun = () => run;

// onNewRun has listener called when the program is first heard from, and after each restart.
export const onNewRun = (listener) => newRunListeners.push(listener);

// The serial number of the recorded frame that reads are about, or null for the present.
export const viewed = () => at;
export const view = (serial) => (at = serial);

async function request(path, options, read) {
  const asked = run, askedAt = at;
  const response = await fetch(path, { signal: AbortSignal.timeout(patience), ...options });
  const body = await (response.ok ? read(response) : response.text()), answering = response.headers.get(runHeader);
  if (answering && answering !== run && asked === run) {
    [run, at] = [answering, null];
    newRunListeners.forEach((listener) => listener(asked));
  }
  if (answering && (answering !== run || (asked && asked !== run))) throw new Outdated("The program has restarted.");
  if (response.status === 410 && at === askedAt) at = null;
  if (!response.ok) throw Object.assign(new Error(body.trim().replace(/^weft: /, "")), { status: response.status });
  return body;
}

const get = (path, query, read) => request(`${path}?${new URLSearchParams(at ? [...query, ["at", at]] : query)}`, {}, read);

export const getJSON = (path, query = []) => get(path, query, (response) => response.json());

export const getBytes = (path) => get(path, [], (response) => response.arrayBuffer());

const changeListeners = [];

// onChange has listener called after this page has changed the world, or which frame it looks at.
export const onChange = (listener) => changeListeners.push(listener);
export const changed = () => changeListeners.forEach((listener) => listener());

let lastControl = Promise.resolve();

// control sends one request at a time, since a step that overtook a resume would leave the world paused.
export async function control(form) {
  const options = { method: "POST", headers: { [runHeader]: run }, body: new URLSearchParams(form), signal: AbortSignal.timeout(patience) };
  const send = () => request("control", options, () => null);
  await (lastControl = lastControl.then(send, send));
  changed();
}

export const explain = (error) =>
  error instanceof TypeError || error instanceof DOMException ? "The program does not answer." : error.message;
