// Joins the controls to the session, and the session to the board and the panels.

import { readAddress } from "./address.js";
import { call } from "./api.js";
import { BoardView } from "./board.js";
import { byId } from "./dom.js";
import { isRecord, readRecords } from "./files.js";
import { games, restoreGames } from "./games.js";
import { listenToKeys } from "./keys.js";
import { drawGames, drawLine, drawResults } from "./panels.js";
import { drawReview } from "./review.js";
import { Session } from "./session.js";
import { chosenGame, offerSizes } from "./sizes.js";
import { Study } from "./study.js";
import { inPageWords, status } from "./words.js";

const MOST_NOTES = 4;

const board = new BoardView(byId("board"));
let about, study, session;
let drawnEnd = null;
let actions = Promise.resolve();

/** Runs actions one after another, so that keys typed ahead of the server all count. */
function act(action) {
  return (actions = actions.then(() => complain(null)).then(action).catch(complain));
}

function complain(error) {
  if (error?.name === "AbortError") return;
  tell(error?.message ?? "");
}

/** Shows a message until it is clicked or the next action starts. A note is one that reports no fault. */
function tell(message, isNote = false) {
  byId("error").hidden = !message;
  byId("error").classList.toggle("note", isNote);
  byId("error").textContent = inPageWords(message);
}

const settings = () => ({
  engine: Number(byId("engine").value),
  level: Number(byId("level").value),
  results: byId("spoilers").checked,
});

function draw() {
  const { game, end, node, studied, thinking, working } = session;
  const { results } = settings();
  const { advice, line } = results ? study.about(node) : {};
  const settled = study.isSettled(session);
  document.body.classList.toggle("no-spoilers", !results);
  const words = thinking ? "The engine is thinking…" : status(node.position, advice);
  if (byId("status").textContent !== words) byId("status").textContent = words; // Screen readers speak each change.
  if (drawnEnd !== end) byId("text").value = end.ply ? end.position.text : "";
  drawnEnd = end;
  byId("effort").textContent = settled ? "all proven" : working ? "searching…" : "";
  byId("longer").hidden = settled || working !== null;
  byId("first").disabled = byId("undo").disabled = !node.parent;
  byId("last").disabled = byId("redo").disabled = !node.children.length;
  byId("reply").disabled = thinking || !node.position.legal.length;
  byId("main-line").disabled = end.fork === end;
  board.draw(node.position, advice, results ? studied?.move : undefined);
  drawGames(game);
  drawResults(node.position, advice);
  drawLine(node.position, line);
  drawReview(session, results);
}

const BUTTONS = {
  first: () => session.goTo(0),
  undo: () => session.step(-1),
  redo: () => session.step(1),
  last: () => session.goTo(Infinity),
  reply: () => session.resume(true),
  "main-line": () => session.returnToMainLine(),
  new: () => session.open(session.game.name, ""),
  longer: () => {
    study.allowMore(session);
    session.resume();
  },
};

function play(...moves) {
  act(() => {
    // A forbidden point goes to the server, whose refusal says why.
    const { legal, forbidden } = session.node.position;
    if (!session.thinking && [...legal, ...forbidden].includes(moves[0])) return session.play(moves);
  });
}

function onClick({ target, detail }) {
  if (Object.hasOwn(BUTTONS, target.id)) return act(BUTTONS[target.id]);
  if (target.id === "open") return byId("file").click();
  if (target.id === "error") return complain(null);
  if (detail > 1) return; // The second click of a double click.
  const { move, line, node: id, instead } = target.closest("[data-move], [data-line], [data-node]")?.dataset ?? {};
  if (move ?? line) return play(...(move ?? line).split(",").map(Number));
  if (!id) return;
  act(() => {
    const node = session.game.root.all.find((each) => each.id === Number(id));
    if (node) return instead ? session.play([Number(instead)], node.parent) : session.visit(node);
  });
}

function load(text) {
  if (isRecord(text)) return openFiles([new File([text], "the pasted text")]);
  byId("text").value = text;
  act(() => session.open(session.game.name, text).then(() => byId("text").blur()));
}

function openFiles(files) {
  act(async () => {
    const [opened, faults, remarks] = [[], [], []];
    for (const file of files) {
      try {
        const { added, errors, notes } = await readRecords(file, session.game.name, about.max_file);
        opened.push(added[0]);
        remarks.push(...notes.map((note) => `${file.name}: ${note}`));
        const more = errors.length > 1 ? ` (and ${errors.length - 1} more like it)` : "";
        if (errors.length) faults.push(`${file.name}: left out ${errors[0]}${more}`);
      } catch (error) {
        faults.push(error.message);
      }
    }
    if (opened.length) await session.switchTo(opened[0]);
    const unshown = remarks.splice(MOST_NOTES).length;
    if (unshown) remarks.push(`(and ${unshown} more, which inarow review prints)`);
    tell([...faults, ...remarks].join("\n"), !faults.length);
  });
}

async function restore(address) {
  for (const [name, usual] of [["engine", 0], ["level", 3]]) {
    byId(name).value = address.settings[name];
    byId(name).value ||= usual;
  }
  byId("spoilers").checked = address.settings.results;
  const game = address.game ?? about.game;
  try {
    await session.restore({ ...address, game });
  } catch (error) {
    const empty = (game) => session.restore({ game, moves: "" });
    await empty(game).catch(() => empty(about.game));
    byId("text").value = address.moves; // Left there to be corrected.
    throw error;
  }
}

function listen() {
  const on = (type, listener) => document.addEventListener(type, listener);
  on("click", onClick);
  on("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text || event.target.closest?.("#other")) return;
    event.preventDefault();
    load(text);
  });
  on("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  on("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  });
  on("submit", (event) => {
    event.preventDefault();
    if (event.target.id === "paste") load(byId("text").value.trim());
    else act(() => session.open(chosenGame(), "").then(() => byId("other").reset()));
  });
  on("change", ({ target }) => {
    const { id, value } = target;
    if (id === "file") openFiles([...target.files]);
    else if (id === "games") act(() => session.switchTo(games.get(Number(value)))).then(draw);
    else if (id === "game" && value) act(() => session.open(value, "")).then(draw);
    else if (id === "game") offerSizes(session.node.position);
    else if (target.closest("#opponent")) act(() => session.refresh({ prompt: id === "engine" || session.thinking }));
    if (id === "file") target.value = ""; // So that the same file can be chosen again.
    if (id === "game" && !value) target.value = session.game.name;
  });
  byId("text").addEventListener("focus", ({ target }) => target.select());
  addEventListener("resize", draw);
  addEventListener("popstate", () => {
    const address = readAddress();
    session.working?.abort();
    act(() => restore(address));
  });
  listenToKeys({
    hasGravity: () => session.node.position.gravity,
    press: (id) => act(BUTTONS[id]),
    step: (right, down) => board.step(right, down),
    play,
  });
}

act(async () => {
  about = await call("about");
  study = new Study(about.max_time);
  session = new Session(study, { settings, draw, act, complain });
  about.levels.forEach((name, index) => byId("level").add(new Option(`${index + 1} ${name}`, index + 1)));
  restoreGames();
  await restore(readAddress()).finally(listen);
});
