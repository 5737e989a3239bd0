// This module makes the requests to the handler, at addresses relative to the page.

const runHeader = "Weft-Run", patience = 10_000, gone = 410;
const newRunListeners = [];
let run = null, at = null;

// A Failure is a request that got no answer, and then has no status, or that was refused.
export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  // silent says that the program was not reached, which a proxy tells by a status.
  get silent() {
    return [undefined, 502, 503, 504].includes(this.status);
  }

  // outdated says that the request was about a run or a frame that is gone, so asking again will work.
  get outdated() {
    return this.status === gone;
  }
}

export const currentRun = () => run;

// onNewRun has listener called when the program is first heard from, and after each restart.
export const onNewRun = (listener) => newRunListeners.push(listener);

// viewed returns the serial number of the recorded frame that reads are about, or null for the present.
export const viewed = () => at;
export const view = (serial) => (at = serial);

async function exchange(path, options, read) {
  try {
    const response = await fetch(path, options);
    return { response, body: await (response.ok ? read(response) : response.text()) };
  } catch {
    throw new Failure("The program does not answer.");
  }
}

async function request(path, options, read) {
  const asked = run, askedAt = at;
  const { response, body } = await exchange(path, options, read);
  const { ok, status } = response, answering = response.headers.get(runHeader);
  if (answering && answering !== run && asked === run) {
    [run, at] = [answering, null];
    newRunListeners.forEach((listener) => listener(asked));
  }
  if (answering && (answering !== run || (asked && asked !== run))) throw new Failure("The program has restarted.", gone);
  if (status === gone && at === askedAt) at = null;
  if (!ok) throw new Failure(body.trim().replace(/^weft: /, "") || `The server answers with status ${status}.`, status);
  return body;
}

function get(path, query, read, cancelled) {
  const late = AbortSignal.timeout(patience), signal = cancelled ? AbortSignal.any([late, cancelled]) : late;
  return request(`${path}?${new URLSearchParams(at ? [...query, ["at", at]] : query)}`, { signal }, read);
}

// getJSON gives up when the signal cancelled, if there is one, is aborted.
export const getJSON = (path, query = [], cancelled) => get(path, query, (response) => response.json(), cancelled);

export const getBytes = (path) => get(path, [], (response) => response.arrayBuffer());

const changeListeners = [];

// onChange has listener called after this page has changed the world, or which frame it looks at.
export const onChange = (listener) => changeListeners.push(listener);
export const changed = () => changeListeners.forEach((listener) => listener());

let lastControl = Promise.resolve(), unanswered = 0;

// controlling reports whether a request for control waits for its answer.
export const controlling = () => unanswered > 0;

// control sends one request at a time, since a step that overtook a resume would leave the world paused.
export async function control(form) {
  const options = { method: "POST", headers: { [runHeader]: run }, body: new URLSearchParams(form), signal: AbortSignal.timeout(patience) };
  const send = () => request("control", options, () => null).finally(() => unanswered--);
  unanswered++;
  await (lastControl = lastControl.then(send, send));
  changed();
}
