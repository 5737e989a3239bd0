// Connects the panels to the server and to each other.

import { onSelect, refreshDetail, select, selected } from "./detail.js";
import { byId, render, showOverflow } from "./dom.js";
import { offerTypes } from "./editor.js";
import { showFrames, stepBack, stepForward } from "./frames.js";
import { showGraph } from "./graph.js";
import { showHistory } from "./history.js";
import { filterBy, offerComponents, refreshList, searchAgain, searching, showList } from "./list.js";
import { showMemory } from "./memory.js";
import { attempt } from "./notice.js";
import { onPick, showScene, showSceneNote } from "./scene.js";
import { changed, explain, getBytes, getJSON, onChange, repeat, viewed } from "./server.js";
import { showSystems } from "./systems.js";
import { showTimeline } from "./timeline.js";
import { count, duration, learnSystems } from "./words.js";

// A program that is suspended keeps its connections, so only silence tells of it.
const longestSilence = 3000;
let state = null;

function showStatus(kind, text) {
  byId("status").className = kind;
  render(byId("status"), text);
}

// showProblem says why the program is not heard from.
function showProblem(text) {
  const lost = Boolean(text);
  byId("problem").hidden = !lost;
  render(byId("problem"), lost && `${text} What is shown is the last that it said. Trying again…`);
  document.body.classList.toggle("lost", lost);
  document.body.classList.toggle("editable", state?.control === true && !viewed());
  if (lost) showStatus("lost", "No answer");
  if (state) showSystems(state.stages ?? [], state.control, !lost && ((system, on) => attempt({ action: on ? "enable" : "disable", system })));
}

function showHeader() {
  document.title = state.title ? `${state.title} · Weft` : "Weft";
  const texts = {
    title: state.title,
    count: count(state.entities),
    frame: count(state.frame),
    time: state.past ? "–" : duration(state.time),
    rate: state.paused ? "–" : state.rate.toFixed(state.rate < 10 ? 1 : 0),
    workers: state.workers,
    pause: state.paused ? "Resume" : "Pause",
  };
  for (const [id, text] of Object.entries(texts)) render(byId(id), text);
  for (const id of ["pause", "step", "record"]) byId(id).hidden = !state.control;
  byId("scene-panel").hidden = !state.plots;
  const status = state.past ? "Looking back" : state.paused ? "Paused" : "Running";
  showStatus(state.paused ? "paused" : "running", status + (state.control ? "" : ", read-only"));
}

const refreshState = repeat(() => 250, async () => {
  const before = state, alarm = setTimeout(showProblem, longestSilence, "The program does not answer: it is suspended, or a frame takes very long.");
  state = await getJSON("state").finally(() => clearTimeout(alarm));
  const stages = state.stages ?? [];
  learnSystems(stages);
  showFrames(state);
  showProblem(null);
  showHeader();
  showList(state.entities);
  showSceneNote(state.entities);
  showHistory(stages);
  showGraph(stages);
  showTimeline(state);
  showOverflow();
  if (state.paused && before && (!before.paused || before.frame !== state.frame)) changed();
}, (error) => showProblem(explain(error).replace(/[^.]$/, "$&.")));

// The scene and a search share the time that the program gives to the page.
const refreshScene = repeat(() => (state?.paused || searching() ? 250 : 30), async () => {
  if (state?.plots) showScene(await getBytes("dots"), selected());
});

const refreshEntity = repeat(() => 250, async () => {
  await refreshDetail(state?.paused);
  showOverflow();
});

const refreshMemory = repeat(() => 1000, async () => {
  const memory = await getJSON("memory");
  showMemory(memory, filterBy);
  offerComponents(memory.components ?? [], memory.labels);
  offerTypes(memory.addable ?? [], memory.labels);
  showOverflow();
});

// Dragging the slider makes many changes, for which one search now and then is enough.
let outdated = false;
const refreshRows = repeat(() => 500, async () => {
  if (!outdated) return refreshList();
  outdated = false;
  await Promise.race([searchAgain(), new Promise((resolve) => setTimeout(resolve, 250))]);
});

onChange(() => {
  outdated = true;
  for (const refresh of [refreshState, refreshScene, refreshEntity, refreshMemory, refreshRows]) refresh();
});
onSelect(() => {
  showList();
  refreshEntity();
  refreshScene();
});
onPick(select);
byId("pause").onclick = () => attempt({ action: state.paused ? "resume" : "pause" });
byId("step").onclick = stepForward;

// What a pointer has clicked gives up the focus, so that Space pauses and does not click it again.
addEventListener("click", (event) => {
  if (event.detail > 0) event.target.closest("button, .switch, [role=button]")?.blur();
}, true);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input[type=search], textarea, select")) return;
  if (key === "Enter" && target.matches("[role=button]")) {
    event.preventDefault();
    target.click();
  }
  const action = { " ": () => byId("pause").click(), ".": stepForward, ",": stepBack }[key];
  if (action && state?.control && !(key === " " && target.matches("button, .switch"))) {
    event.preventDefault();
    action();
  }
});

new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--header", `${target.offsetHeight}px`))
  .observe(document.querySelector("header"));
