// What is on show, and each way to change it. The rules of the games are the server's alone.

import { writeAddress } from "./address.js";
import { call } from "./api.js";
import { addGame, games, saveGame } from "./games.js";

export class Session {
  game = null;
  /** The end of the line on show, and the node of that line which is on the board. */
  end = null;
  node = null;
  /** The blunder that follows `node`, while the board shows what could have been played instead. */
  studied = null;
  /** Whether the engine is choosing a move. */
  thinking = false;
  /** Aborts the requests that are under way for `node`. */
  working = null;

  #study;
  #page;

  /** The `page` has `settings()`, `draw()`, `act(action)` to queue an action, and `complain(error)`. */
  constructor(study, page) {
    this.#study = study;
    this.#page = page;
  }

  /** Starts another game and keeps this one. Moves that only lengthen or shorten the line stay in it. */
  async open(name, moves) {
    const whole = await call("position", { game: name, moves });
    const agrees = (line) => line.every((move, index) => move === (whole.moves[index] ?? move));
    const fits = whole.moves.length ? agrees(this.end.moves) : !this.game.root.children.length;
    const same = fits && whole.game === this.game.name;
    const game = same ? this.game : addGame(whole.game);
    const node = reach(game, whole);
    await this.#show(game, same && node.leadsTo(this.end) ? this.end : node, node);
  }

  /** Shows what an address holds, in the game that it was written for if that is still known. */
  async restore({ game: name, moves, ply, id, studied }) {
    const whole = await call("position", { game: name, moves });
    const game = games.get(id)?.name === whole.game ? games.get(id) : addGame(whole.game);
    const end = reach(game, whole);
    await this.#show(game, end, end.path[ply] ?? end, { push: false, studied: studied && end.path[ply + 1] });
  }

  switchTo(game) {
    return this.#show(game, game.root.leaf, game.root.leaf);
  }

  /** Goes along the line, and past its end if the tree goes on. */
  goTo(ply) {
    const end = ply > this.end.ply ? this.end.leaf : this.end;
    return this.#show(this.game, end, end.path[Math.max(0, Math.min(ply, end.ply))], { push: false });
  }

  /** Undo or redo. Against the engine it goes on to the user's own turn. */
  step(direction) {
    const { engine } = this.#page.settings();
    const stride = engine && this.node.position.turn !== engine && !this.studied ? 2 : 1;
    return this.goTo(this.node.ply + direction * stride);
  }

  /** Goes to a move of any line. For a blunder that is the position before it, unless that is on show. */
  visit(node) {
    const studied = this.#page.settings().results && node.row?.verdict === "blunder" && node !== this.studied && node;
    return this.#show(this.game, this.#endThrough(node), studied ? node.parent : node, { studied });
  }

  returnToMainLine() {
    return this.#show(this.game, this.game.root.leaf, this.end.fork);
  }

  async play(moves, from = this.node, options = {}) {
    const position = await call("position", { game: this.game.name, moves: [...from.moves, ...moves] });
    const node = reach(this.game, position);
    await this.#show(this.game, this.#endThrough(node), node, { prompt: true, ...options });
  }

  /** Drops the work in hand, and starts on the position: the engine's move if `reply`, or else advice. */
  resume(reply = false) {
    this.working?.abort();
    const mine = (this.working = new AbortController());
    this.thinking = reply && this.node.position.legal.length > 0;
    const advise = () => this.#page.settings().results && this.#study.run(this, mine.signal, this.#page.draw);
    Promise.resolve(this.thinking ? this.#reply(mine.signal) : advise())
      .catch(this.#page.complain)
      .then(() => {
        if (this.working !== mine) return;
        [this.working, this.thinking] = [null, false];
        this.#page.draw();
      });
    this.#page.draw();
  }

  /** Takes up new settings. `prompt` makes the engine move on its turn, even in the middle of the line. */
  refresh({ prompt = false, push = false } = {}) {
    const settings = this.#page.settings();
    const browsing = this.studied || (this.node !== this.end && this.node.ply > 0);
    this.resume(this.node.position.turn === settings.engine && (prompt || !browsing));
    writeAddress(this, settings, push);
  }

  #endThrough(node) {
    return node.leadsTo(this.end) ? this.end : node.leaf;
  }

  async #show(game, end, node, { studied, prompt, push = end !== this.end } = {}) {
    for (const each of [end, node]) each.position ??= await call("position", { game: game.name, moves: each.moves });
    Object.assign(this, { game, end, node, studied: studied || null });
    saveGame(game);
    this.refresh({ prompt, push });
  }

  async #reply(signal) {
    const { game, node, end } = this;
    const ask = { game: game.name, moves: node.moves, level: this.#page.settings().level };
    const { move } = await call("play", ask, signal).catch((error) => {
      signal.throwIfAborted();
      throw new Error(`The engine could not move: press “Engine move” to try again. ${error.message}`);
    });
    // A reply shares its entry in the history with the user's move, so that Back takes back both.
    await this.#page.act(() => signal.aborted || this.play([move], node, node === end ? { push: false } : {}));
  }
}

/** The node of a position that the server has described. */
function reach(game, position) {
  const node = game.root.after(position.moves);
  node.position ??= position;
  return node;
}
