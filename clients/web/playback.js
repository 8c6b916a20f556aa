// Shows a game's events one at a time, at a pace that a person can follow.

import { momentAfter, momentBefore } from "./chronicle.js";
import { applyEvent } from "./sdk/index.js";

/** How long each kind of event is held on the felt. Any other kind is shown at once, with the event before it. */
const HOLD_MS = {
  cardsPlayed: 500,
  passed: 500,
  turnSkipped: 400,
  cardsMoved: 1000,
  cardsDiscarded: 1000,
  trickEnded: 800,
  contestStarted: 500,
  pileWon: 1200,
  handsMerged: 600,
  playerFinished: 600,
  dealEnded: 2500,
  dealStarted: 500,
  gameEnded: 0,
};
const FROM_STOCK_MS = 900;
const PENALTY_MS = 2000;
/** If the waiting events would take longer than this to show, each is held for less time. */
const BACKLOG_MS = 4000;
const URGENT_BACKLOG_MS = 1000;
const NEWS_KEPT = 8;

export class Playback {
  /** The view on the screen, and the moments up to it, as far back as they have been read. */
  game = null;
  moments = [];
  /** The latest moments that were shown as they happened. */
  news = [];
  /** The newest view, which the screen may be behind. */
  latest = null;
  #waiting = [];
  #holding = null;
  #onShow;

  /** `onShow` is called with each moment, the view before it, and whether it is being played out. */
  constructor(onShow) {
    this.#onShow = onShow;
  }

  get scene() {
    return this.#now.scene;
  }

  /** The last event that has not been read, or 0 if all have. */
  get unread() {
    return (this.moments[0]?.event.sequence ?? this.game.sequence + 1) - 1;
  }

  get #now() {
    return this.moments.at(-1) ?? momentBefore([], this.game);
  }

  /** Puts earlier events before those that have been shown. */
  prepend(earlier) {
    const events = [...earlier, ...this.moments.map(({ event }) => event)];
    let moment = momentBefore(events, this.game);
    this.moments = events.map((event) => (moment = momentAfter(moment, event)));
  }

  add({ game, events }, atOnce) {
    let view = this.latest ?? game;
    this.latest = game;
    this.game ??= game;
    for (const event of events) {
      view = event === events.at(-1) ? game : (applyEvent(view, event) ?? game);
      this.#waiting.push({ event, view });
    }
    if (atOnce) this.catchUp();
    else this.#advance();
  }

  catchUp() {
    this.stop();
    for (const next of this.#waiting.splice(0)) this.#show(next, false);
  }

  stop() {
    clearTimeout(this.#holding);
    this.#holding = null;
  }

  #advance() {
    while (this.#waiting.length) {
      const holdMs = holdOf(this.#waiting[0].event);
      if (holdMs !== undefined && this.#holding) return;
      const pace = this.#waiting[0].event.dealEnded ? 1 : this.#pace();
      this.#show(this.#waiting.shift(), true);
      if (holdMs) this.#holding = setTimeout(() => this.#release(), holdMs * pace);
    }
  }

  #release() {
    this.#holding = null;
    this.#advance();
  }

  #pace() {
    const { you, turn } = this.latest;
    const isUrgent = you?.interrupts.length > 0 || (you?.choices.length > 0 && turn.deadline);
    const backlogMs = this.#waiting.reduce((sum, { event }) => sum + (holdOf(event) ?? 0), 1);
    return Math.min(1, (isUrgent ? URGENT_BACKLOG_MS : BACKLOG_MS) / backlogMs);
  }

  #show({ event, view }, isLive) {
    const before = this.game;
    const moment = momentAfter(this.#now, event);
    this.moments.push(moment);
    this.news = isLive ? [...this.news, moment].slice(-NEWS_KEPT) : [];
    this.game = view;
    this.#onShow(moment, before, isLive);
  }
}

function holdOf(event) {
  if (event.cardsPlayed?.play.fromStock) return FROM_STOCK_MS;
  const finish = event.playerFinished?.reason;
  if (finish === "FINISH_LAST_LEFT") return undefined;
  if (finish && finish !== "FINISH_WENT_OUT") return PENALTY_MS;
  return HOLD_MS[Object.keys(event).find((kind) => kind in HOLD_MS)];
}
