// Requests to the handler, at addresses relative to the page.

async function request(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export const getJSON = async (path, query = []) => (await request(`${path}?${new URLSearchParams(query)}`)).json();

export const getBytes = async (path) => (await request(path)).arrayBuffer();

export const post = (path, form) => request(path, { method: "POST", body: new URLSearchParams(form) });

// repeat calls task over and over, one call at a time and only while the page is visible.
// The function that it returns asks for the next call at once.
export function repeat(interval, task, onError = () => {}) {
  let wake = () => {}, wanted = false;
  (async () => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      let due = performance.now() + interval();
      wanted = false;
      try {
        await task();
      } catch (error) {
        onError(error);
        due = performance.now() + 1000;
      }
      if (!wanted) await new Promise((resolve) => setTimeout((wake = resolve), due - performance.now()));
    }
  })();
  return () => {
    wanted = true;
    wake();
  };
}
