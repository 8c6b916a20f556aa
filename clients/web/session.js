// This browser's session in one game: its saved tokens (`keys`), its view of the game, and the calls that it makes.

import { call, newRequestId, peek } from "./client.js";
import { redraw } from "./dom.js";
import { animate } from "./motion.js";
import { attempt, dismissNotice, notify } from "./notice.js";
import { followRematch, gameBefore } from "./rematch.js";
import { gameLink, HOME } from "./route.js";
import { forgetGame, remember, savedGame, saveGame, tokenOf } from "./saved.js";
import { Turn } from "./turn.js";
import { isOver, Watch } from "./watch.js";

export class Session {
  watch;
  turn;
  /** Why the game cannot be watched, if it cannot. */
  refusal = null;
  /** The rematch: its view, or only its id if this browser may not watch it. */
  next = null;
  /** Whether a request of the user's is pending. */
  busy = false;
  #signal;
  #watching;
  #token;
  #lostSeat = false;

  constructor(gameId, signal) {
    this.gameId = gameId;
    this.keys = savedGame(gameId);
    this.#signal = signal;
    this.restart();
    // Another tab may take a seat, give it up, or renew the invitation.
    addEventListener("storage", () => this.#readKeys(), { signal });
    // A page that was closed while it asked for a seat may have got one. A repeat returns its credential.
    if (this.keys.joining) this.#takeSeat("joining", "joinGame");
    if (this.keys.moving) this.#takeSeat("moving", "issueCredential");
  }

  get playback() {
    return this.watch.playback;
  }

  /** The view on the screen. */
  get game() {
    return this.playback.game;
  }

  get me() {
    return this.game.players[this.game.you?.player - 1];
  }

  get isHost() {
    return Boolean(this.keys.hostToken);
  }

  /** Watches the game from its first event, as a player, or else as its host, or else as a spectator. */
  restart() {
    this.#watching?.abort();
    this.#watching = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#watching.signal]);
    const token = (this.#token = tokenOf(this.keys));
    this.refusal = null;
    this.turn = new Turn(this);
    this.watch = new Watch(this.gameId, token, (...shown) => this.#see(...shown), signal);
    const follow = async () => {
      if (await this.watch.run((update) => this.#take(update))) return this.restart();
      if (!signal.aborted) await followRematch(this.playback.latest, this.keys, (next) => (this.next = next), signal);
    };
    attempt(follow, (refusal) => this.#shutOut(refusal, token));
  }

  /** `player` names a bot's seat to take. */
  join(name, inviteCode, player, onRefusal) {
    this.#readKeys();
    if (this.busy || this.keys.credential) return;
    remember("name", name);
    this.#save({ joining: this.keys.joining ?? { name, inviteCode, player, requestId: newRequestId() } });
    this.#takeSeat("joining", "joinGame", onRefusal);
  }

  /** Brings a seat here from another device. That revokes the token, so its link works only once. */
  moveHere(token, hostToken, onRefusal) {
    if (this.busy) return;
    this.#save({ moving: { token, hostToken, revokeOld: true, requestId: newRequestId() } });
    this.#takeSeat("moving", "issueCredential", onRefusal);
  }

  /** If this game is a rematch of one that was played here, takes the seat in it. */
  async claimRematchSeat() {
    const before = await gameBefore(this.gameId, this.#signal);
    if (before) this.act(() => this.#enterRematch(before));
  }

  rematch() {
    if (!this.busy) this.act(async () => location.assign(gameLink(await this.#enterRematch(this.keys))));
  }

  leave() {
    this.act(async () => {
      // Leaving ends the stream with an error. Stop watching first, so that the user is not shown it.
      this.#watching.abort();
      await this.asPlayer("leaveGame").catch((error) => {
        if (error.reason === "BAD_CREDENTIAL") return;
        this.restart();
        throw error;
      });
      saveGame(this.gameId, { credential: undefined });
      location.assign(HOME);
    });
  }

  setAutoplay(enabled) {
    this.act(() => this.asPlayer("setAutoplay", { enabled }));
  }

  emote(text) {
    this.act(() => this.asPlayer("sendSignal", { kind: "emote", text }, { patienceMs: 0 }));
  }

  /** Makes one of the host's calls. */
  manage(name, fields) {
    if (this.busy) return;
    this.act(async () => {
      const { game } = await this.call(name, fields, { token: this.keys.hostToken });
      this.#save({ inviteCode: game.inviteCode });
    });
  }

  asPlayer(name, fields, options) {
    return this.call(name, fields, { token: this.keys.credential?.token, ...options });
  }

  call(name, fields, options) {
    return call(name, { gameId: this.gameId, ...fields }, { token: this.#token, signal: this.#signal, ...options });
  }

  async act(action, onRefusal) {
    this.busy = true;
    dismissNotice();
    await attempt(action, onRefusal);
    this.busy = false;
    redraw();
  }

  #see({ event }, before, isLive) {
    const isNew = event.sequence > before.sequence;
    if (isNew && (event.gameStarted || event.gameEnded) && !this.#lostSeat) dismissNotice();
    if (isNew) this.turn.see(event, before);
    if (isLive) animate(event, before);
    redraw();
  }

  async #take({ game, events }) {
    if (!this.#token || !events.length) return;
    if (isOver(game)) this.#save({ over: true });
    const mayHaveNewCode = events.some(
      (each) => each.gameCreated || each.seatChanged?.change === "SEAT_CHANGE_REMOVED",
    );
    if (!this.isHost || !mayHaveNewCode) return;
    const asHost = await peek("getGame", { gameId: this.gameId }, { token: this.keys.hostToken, signal: this.#signal });
    if (asHost.game) this.#save({ inviteCode: asHost.game.inviteCode });
  }

  #shutOut(refusal, token) {
    if (refusal.reason === "GAME_NOT_FOUND") forgetGame(this.gameId);
    if (refusal.reason !== "BAD_CREDENTIAL" || !token) {
      this.refusal = this.#lostSeat && refusal.reason === "NOT_ALLOWED" ? { reason: "BAD_CREDENTIAL" } : refusal;
      return;
    }
    this.#lostSeat = true;
    notify(refusal);
    const { credential, hostToken } = savedGame(this.gameId);
    this.#save({
      ...(credential?.token === token && { credential: undefined }),
      ...(hostToken === token && { hostToken: undefined }),
    });
  }

  /** Sends the request that is saved under `pending`, and keeps it until it is answered. */
  #takeSeat(pending, name, onRefusal) {
    const { token = "", hostToken, ...fields } = this.keys[pending];
    this.act(async () => {
      try {
        const { credential } = await this.call(name, fields, { token });
        this.#lostSeat = false;
        this.#save({ credential, hostToken: hostToken || this.keys.hostToken });
      } finally {
        if (!this.#signal.aborted) this.#save({ [pending]: undefined });
      }
    }, onRefusal);
  }

  async #enterRematch({ gameId, credential: { token }, hostToken }) {
    const { game, credential } = await this.call("rematch", { gameId }, { token });
    const invited = (await peek("getGame", { gameId }, { token })).game?.players.map(({ name }) => name);
    saveGame(game.gameId, { credential, hostToken, preset: game.preset, invited });
    this.#readKeys();
    return game.gameId;
  }

  #save(changes) {
    saveGame(this.gameId, { preset: this.game?.preset ?? this.keys.preset, ...changes });
    this.#readKeys();
  }

  #readKeys() {
    this.keys = savedGame(this.gameId);
    if (tokenOf(this.keys) !== this.#token && !this.#signal.aborted) this.restart();
    redraw();
  }
}
