// This module moves through the recorded frames, with the slider and its buttons.

import { byId, render } from "./dom.js";
import { attempt, notify } from "./notice.js";
import { changed, onNewRun, view, viewed } from "./server.js";
import { bytes, count, plural } from "./words.js";

const slider = byId("slider");
let history = { frames: 0 }, paused = false;
let waiting = null; // This is how far to go back once the world has paused.

const framesBack = () => waiting ?? (viewed() ? history.last - viewed() : 0);

function goBack(frames) {
  if (!paused) {
    if (waiting === null) attempt({ action: "pause" }).then((done) => done || (waiting = null));
    waiting = frames;
    return;
  }
  const back = Math.min(Math.max(frames, 0), history.frames - 1);
  waiting = null;
  view(back > 0 ? history.last - back : null);
  showSlider();
  changed();
}

export const stepBack = () => (history.recording ? goBack(framesBack() + 1) : notify("There is no frame to step back to. Press Record first."));

// stepForward moves on through the recorded frames, and from the present runs a new one.
export const stepForward = () => (viewed() ? goBack(framesBack() - 1) : attempt({ action: "step" }));

function showSlider() {
  const back = framesBack();
  byId("frames").hidden = !history.recording;
  document.body.classList.toggle("past", Boolean(viewed()));
  slider.max = Math.max(history.frames - 1, 0);
  slider.value = history.frames - 1 - back;
  byId("back").disabled = back >= history.frames - 1;
  byId("present").disabled = byId("rewind").disabled = !viewed();
  render(byId("when"), viewed() ? `${plural(back, "frame")} back` : "The present");
  if (history.recording) render(byId("kept"), `${count(history.frames)} kept, ${bytes(history.bytes)} of ${bytes(history.budget)}`);
}

export function showFrames(state) {
  if (state.history.problem && history.recording) notify(`Recording has stopped: ${state.history.problem}`);
  history = state.control ? state.history : { frames: 0 };
  paused = state.paused;
  if (!paused && viewed()) {
    view(null);
    changed();
  }
  if (paused && waiting !== null) goBack(waiting);
  render(byId("record"), history.recording ? "Stop recording" : "Record");
  showSlider();
}

onNewRun(() => (waiting = null));
slider.oninput = () => goBack(slider.max - slider.value);
byId("back").onclick = stepBack;
byId("present").onclick = () => goBack(0);
byId("record").onclick = () => attempt({ action: history.recording ? "forget" : "record" });
byId("rewind").onclick = async () => {
  if (await attempt({ action: "rewind", at: viewed() })) goBack(0);
};
