// The viewer's part in the turn on the screen: what they may do, and sending it.

import { moveIn } from "./chronicle.js";
import { attempt, dismissNotice, notify } from "./notice.js";
import { moveFrom } from "./sdk/index.js";
import { Selection } from "./selection.js";

export class Turn {
  #selection = new Selection();
  #session;
  #answered = 0;
  #hint = null;

  constructor(session) {
    this.#session = session;
  }

  get selection() {
    this.#selection.follow(this.#session.game, this.#isOpen);
    return this.#selection;
  }

  get isMine() {
    return this.#isOpen && this.#session.game.you?.choices.length > 0;
  }

  /** The move that the viewer may make out of turn, if there is one. */
  get jump() {
    const [choice] = this.#session.game.you?.interrupts ?? [];
    return this.#isOpen && choice ? moveFrom(choice) : null;
  }

  get isSending() {
    return this.#answered === this.#session.playback.latest.turn?.number;
  }

  /** The move that was hinted at, for as long as it is what the player has chosen. */
  get hint() {
    const { turnNumber, move } = this.#hint ?? {};
    return this.isMine && turnNumber === this.#session.game.turn.number && this.selection.is(move) ? move : null;
  }

  /** A turn that the screen is still showing may be over already. */
  get #isOpen() {
    const { game, latest } = this.#session.playback;
    return Boolean(game.turn) && game.turn.number === latest.turn?.number && !latest.paused && !this.isSending;
  }

  send(move) {
    if (!move || !this.#isOpen) return;
    const turnNumber = (this.#answered = this.#session.game.turn.number);
    dismissNotice();
    attempt(
      () => this.#session.watch.move({ turnNumber, move }),
      (refusal) => {
        this.#answered = 0;
        notify(refusal);
      },
    );
  }

  pass() {
    if (this.selection.mayPass) this.send({ action: "MOVE_ACTION_PASS" });
  }

  askForHint() {
    if (!this.isMine || !this.#session.game.allowHints) return;
    this.#session.act(async () => {
      const hint = await this.#session.asPlayer("suggestMove", { bot: "BOT_LEVEL_SEARCH" });
      if (hint.turnNumber !== this.#session.game?.turn?.number) return;
      this.#hint = hint;
      this.selection.choose(hint.move);
    });
  }

  /** Takes note of a move in the viewer's name, whoever made it. `before` is the view in which it was made. */
  see(event, before) {
    const { you, players, autoPass, allowAutoplay } = before;
    const move = moveIn(event);
    if (event.seatChanged?.away && event.seatChanged.player === you?.player) dismissNotice();
    if (!you || move?.player !== you.player) return;
    this.#selection.clear();
    const hadNoPlay = autoPass && you.choices[0]?.action === "MOVE_ACTION_PASS";
    if (move.automatic && !hadNoPlay && !players[you.player - 1].away) {
      notify({ reason: allowAutoplay ? "TIMED_OUT" : "TIMED_OUT_RANKED" });
    }
  }
}
