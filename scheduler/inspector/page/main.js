// This module connects the panels to the server and to each other.

import { showChart } from "./chart.js";
import { onSelect, refreshDetail, select, selected } from "./detail.js";
import { byId } from "./dom.js";
import { offerTypes } from "./editor.js";
import { filterBy, offerComponents } from "./filter.js";
import { showFrames } from "./frames.js";
import { showGraph } from "./graph.js";
import { showHeader, showProblem } from "./header.js";
import "./keys.js";
import { refreshList, searchAgain, searching, showList } from "./list.js";
import { showMemory } from "./memory.js";
import { failureOf } from "./notice.js";
import { showOverflow } from "./overflow.js";
import { repeat } from "./repeat.js";
import { onPick, showScene, showSceneNote } from "./scene.js";
import { changed, getBytes, getJSON, onChange, onNewRun, viewed } from "./server.js";
import { showSystems } from "./systems.js";
import { showTimeline } from "./timeline.js";
import { learnSystems } from "./words.js";

// A program that is suspended keeps its connections, so only silence tells of it.
const longestSilence = 3000;
let state = null;

function showSilence(why) {
  showProblem(why);
  if (state) showSystems(state, false);
}

const refreshState = repeat(() => 250, async () => {
  const before = state, alarm = setTimeout(showSilence, longestSilence, "The program does not answer: it is suspended, or a frame takes very long.");
  state = await getJSON("state").finally(() => clearTimeout(alarm));
  const stages = state.stages ?? [];
  learnSystems(stages);
  showFrames(state);
  document.body.classList.toggle("editable", state.control && !viewed());
  byId("scene-panel").hidden = !state.plots;
  showHeader(state);
  showSystems(state, true);
  showList(state.entities);
  showSceneNote(state.entities);
  showChart(stages);
  showGraph(stages);
  showTimeline(state);
  showOverflow();
  if (state.paused && before && (!before.paused || before.frame !== state.frame)) changed();
}, (error) => showSilence(error.message.replace(/[^.]$/, "$&.")));

// The scene and a search share the time that the program gives to the page.
const refreshScene = repeat(() => (state?.paused || searching() ? 250 : 30), async () => {
  if (state?.plots) showScene(await getBytes("dots"), selected());
}, failureOf("the scene"));

const refreshEntity = repeat(() => 250, async () => {
  await refreshDetail(state?.paused);
  showOverflow();
}, failureOf("the entity"));

const refreshMemory = repeat(() => 1000, async () => {
  const memory = await getJSON("memory");
  showMemory(memory, filterBy);
  offerComponents(memory.components ?? [], memory.labels);
  offerTypes(memory.addable ?? [], memory.labels);
  showOverflow();
}, failureOf("the tables"));

// Dragging the slider makes many changes, for which one search now and then is enough.
let outdated = false;
const refreshRows = repeat(() => 500, async () => {
  if (!outdated) return refreshList();
  outdated = false;
  await Promise.race([searchAgain(), new Promise((resolve) => setTimeout(resolve, 250))]);
}, failureOf("the list"));

onChange(() => {
  outdated = true;
  for (const refresh of [refreshState, refreshScene, refreshEntity, refreshMemory, refreshRows]) refresh();
});
onNewRun((earlier) => earlier && changed());
onSelect(() => {
  showList();
  refreshEntity();
  refreshScene();
});
onPick(select);
