// This browser's session in one game: its view of the game, its place in it, and the calls that it makes.

import { call, peek } from "./client.js";
import { redraw } from "./dom.js";
import { animate } from "./motion.js";
import { fetchMyGames, isDismissed, setDismissed } from "./my-games.js";
import { attempt, dismissNotice, notify } from "./notice.js";
import { dropOldToken, keepOldSeat, moveSeatHere, oldTokens, repeatOldRequest, UNKNOWN_LOSS } from "./old-seats.js";
import { endSearch, noteSearch } from "./quick-match.js";
import { Rematch } from "./rematch.js";
import { gameLink, HOME } from "./route.js";
import { myName, whenChanged } from "./saved.js";
import { Turn } from "./turn.js";
import { isOver, isWaiting } from "./views/player.js";
import { Watch } from "./watch.js";

export class Session {
  watch;
  turn;
  /** The tokens of a seat from before the table had guests. Without them, each call is the guest's. */
  old;
  /** Why the game cannot be watched, if it cannot. */
  refusal = null;
  /** The seat that the viewer is to take at the next deal, or 0. */
  promised = 0;
  /** The seat that the viewer had, if any: its `player`, and the `cause` of its loss. */
  lost = null;
  /** The viewer's game whose rematch this is, if they have not taken their seat in it. */
  before = null;
  /** This game's rematch, once one is offered. */
  next = null;
  /** By seat, the other people who have left the game while this page watched. They can still be reported. */
  departed = new Map();
  /** Whether a request of the user's is pending. */
  busy = false;
  #signal;
  #watching;
  #oldInviteCode;
  /** Counts the questions about the viewer's place, so that a stale answer is dropped. */
  #lookups = 0;

  constructor(gameId, signal) {
    this.gameId = gameId;
    this.#signal = signal;
    this.restart();
    const useOldTokens = () => oldTokens(gameId).token !== this.old.token && this.restart();
    whenChanged("games", useOldTokens, signal);
    attempt(() => repeatOldRequest(gameId, signal).then(useOldTokens));
  }

  get playback() {
    return this.watch.playback;
  }

  /** The view on the screen. */
  get game() {
    return this.playback.game;
  }

  get me() {
    return this.game?.players[this.game.you?.player - 1];
  }

  get isHost() {
    return Boolean(this.old.hostToken || (this.me && this.game.host === this.me.number));
  }

  /** Empty unless the viewer is the host. */
  get inviteCode() {
    return this.#oldInviteCode ?? this.playback.latest?.inviteCode ?? "";
  }

  /** A function that takes a seat which is still the viewer's to take, if there is one. */
  get wayBack() {
    const { game, lost, before } = this;
    if (this.me || this.promised || (game && isOver(game))) return null;
    const hasLeft = lost?.cause === "SEAT_LOSS_LEFT";
    if (before && (!lost || (hasLeft && game && isWaiting(game)))) return () => this.rematch(before);
    const seat = game?.players[lost?.player - 1];
    const isKept = !game || (game.turn && game.allowAutoplay && seat?.kind === "PLAYER_KIND_BOT" && !seat.forfeited);
    return hasLeft && isKept ? () => this.join({ player: lost.player }, () => notify({ reason: "SEAT_GONE" })) : null;
  }

  restart() {
    if (this.#signal.aborted) return;
    this.#watching?.abort();
    this.#watching = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#watching.signal]);
    this.old = oldTokens(this.gameId);
    this.refusal = this.next = null;
    this.turn = new Turn(this);
    this.watch = new Watch(this.gameId, this.old.token, (...shown) => this.#see(...shown), signal);
    const follow = async () => (await this.watch.run((...update) => this.#take(...update, signal))) && this.restart();
    attempt(follow, (refusal) => signal.aborted || this.#shutOut(refusal));
  }

  /** `request` may have an `inviteCode`, and a bot's seat as `player`. */
  join(request, onRefusal, isParty) {
    this.act(async () => {
      const answer = await this.call("joinGame", { name: myName(), ...request });
      keepOldSeat(this.old, answer);
      if (isParty) noteSearch(answer.game);
      this.#sitDown(answer.game.you ? 0 : answer.credential.player);
    }, onRefusal);
  }

  moveHere({ seatToken, hostToken }, onRefusal) {
    this.act(async () => {
      await moveSeatHere(this.gameId, seatToken, hostToken, this.#signal);
      this.#sitDown();
    }, onRefusal);
  }

  /** Offers or accepts the rematch of `game`. */
  rematch(game = this.game) {
    this.act(async () => {
      const old = oldTokens(game.gameId);
      const answer = await this.call("rematch", { gameId: game.gameId }, { token: old.token });
      keepOldSeat(old, answer);
      invited.set(answer.game.gameId, game.players);
      if (answer.game.gameId === this.gameId) this.#sitDown();
      else location.assign(gameLink(answer.game.gameId));
    });
  }

  /** `game` is the view in which the player chose to. Once the game is over, this declines its rematch. */
  leave(game = this.game) {
    this.act(async () => {
      // Leaving may end the stream with an error. Stop watching first, so that the user is not shown it.
      this.#watching.abort();
      await this.call("leaveGame", { onlyIfWaiting: isWaiting(game) }).catch((error) => {
        if (error.reason === "BAD_CREDENTIAL") return;
        this.restart();
        throw error;
      });
      endSearch(this.gameId);
      if (game.nextGameId) setDismissed(game.nextGameId, true);
      if (this.old.token && !isOver(game)) dropOldToken(this.gameId);
      location.assign(HOME);
    });
  }

  setAutoplay(enabled) {
    this.act(() => this.call("setAutoplay", { enabled }));
  }

  emote(text) {
    attempt(() => this.call("sendSignal", { kind: "emote", text }, { patienceMs: 0 }));
  }

  /** Makes one of the host's calls. */
  manage(name, fields) {
    this.act(() => this.call(name, fields, { token: this.old.hostToken }));
  }

  call(name, fields, options) {
    return call(name, { gameId: this.gameId, ...fields }, { token: this.old.token, signal: this.#signal, ...options });
  }

  /** Does nothing while an earlier request is pending. */
  async act(action, onRefusal) {
    if (this.busy) return;
    this.busy = true;
    dismissNotice();
    await attempt(action, onRefusal);
    this.busy = false;
    redraw();
  }

  #sitDown(promised = 0) {
    this.lost = this.before = null;
    this.promised = promised;
    this.#lookups++;
    setDismissed(this.gameId, false);
    // A guest's open stream becomes the player's by itself.
    if (this.refusal || oldTokens(this.gameId).token !== this.old.token) this.restart();
  }

  #see(moment, before, isLive) {
    const { event } = moment;
    if ((event.gameStarted || event.gameEnded) && !this.lost) dismissNotice();
    if (moment.newHost && moment.newHost === this.me?.number) notify({ reason: "NOW_HOST", isNews: true });
    const former = before.dealNumber > 0 && before.players[event.seatChanged?.player - 1];
    if (
      former?.kind === "PLAYER_KIND_PERSON" &&
      event.seatChanged.kind !== former.kind &&
      former.number !== before.you?.player
    ) {
      this.departed.set(former.number, former);
    }
    this.turn.see(event, before);
    if (isLive) animate(event, before);
    redraw();
  }

  /** `before` is the view before the update, or null for the first. */
  #take({ game, events }, before, signal) {
    const changed = events.flatMap(({ seatChanged }) => seatChanged ?? []);
    if (!isWaiting(game)) endSearch(this.gameId);
    if (game.you) [this.promised, this.lost] = [0, null];
    else if (!before || before.you || changed.some(({ player }) => player === this.promised)) this.#findPlace(signal);
    if (game.nextGameId !== (this.next?.gameId ?? "")) {
      this.next?.close();
      this.next = game.nextGameId ? new Rematch(game.nextGameId, this.old.hostToken ?? this.old.token, signal) : null;
    }
    if (this.old.hostToken && (!before || changed.length)) this.#fetchOldInviteCode(signal);
  }

  /** Asks what a viewer with no seat has to do with the game, which its view does not say. */
  async #findPlace(signal) {
    const [{ gameId }, lookup] = [this, ++this.#lookups];
    const { games, lostSeats, error } = await fetchMyGames(signal);
    const own = !this.old.token && games.find((game) => game.gameId === gameId);
    const isNewcomer = own && !own.you && !isOver(own);
    const { credential } = isNewcomer ? await peek("issueCredential", { gameId }, { signal }) : {};
    if (signal.aborted || error || lookup !== this.#lookups) return;
    this.promised = this.playback.latest?.you ? 0 : (credential?.player ?? 0);
    this.before = games.find(({ nextGameId, you }) => you && nextGameId === gameId);
    this.#noteLoss(lostSeats.find((seat) => seat.gameId === gameId) ?? this.lost);
  }

  #noteLoss(lost) {
    this.lost = lost;
    if (lost && lost.cause !== "SEAT_LOSS_LEFT" && !isDismissed(this.gameId)) {
      // Where the game cannot be watched, the screen itself says why.
      if (!this.refusal) notify({ reason: lost.cause });
      setDismissed(this.gameId, true);
    }
    redraw();
  }

  async #shutOut(refusal) {
    if (refusal.reason === "BAD_CREDENTIAL" && this.old.token) {
      if (oldTokens(this.gameId).token === this.old.token) dropOldToken(this.gameId);
      this.#noteLoss({ cause: UNKNOWN_LOSS });
      return this.restart();
    }
    this.refusal = refusal;
    if (refusal.reason === "NOT_ALLOWED") await this.#findPlace(this.#signal);
  }

  async #fetchOldInviteCode(signal) {
    const { game } = await peek("getGame", { gameId: this.gameId }, { token: this.old.hostToken, signal });
    this.#oldInviteCode = game?.inviteCode ?? this.#oldInviteCode;
    redraw();
  }
}

/** By a rematch's id, the players of the game before. Its own view does not say for whom a seat is kept. */
export const invited = new Map();
