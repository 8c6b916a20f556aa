// The viewer's part in the turn on the screen: what they may do, and sending it.

import { moveIn } from "./chronicle.js";
import { redraw } from "./dom.js";
import { attempt, dismissNotice, notify } from "./notice.js";
import { moveFrom } from "./sdk/index.js";
import { Selection } from "./selection.js";

/** A tap that comes this soon after its button has changed was meant for what the button was before. */
const REACTION_MS = 400;

export class Turn {
  #selection = new Selection();
  #session;
  #answered = 0;
  #hint = null;
  #couldJump = false;
  #changing = null;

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

  /** Whether a chance to jump in has only just come or gone. */
  get hasJustChanged() {
    if (Boolean(this.jump) !== this.#couldJump) {
      this.#couldJump = !this.#couldJump;
      clearTimeout(this.#changing);
      this.#changing = setTimeout(() => {
        this.#changing = null;
        redraw();
      }, REACTION_MS);
    }
    return Boolean(this.#changing);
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
      const hint = await this.#session.call("suggestMove", { bot: "BOT_LEVEL_SEARCH" });
      if (hint.turnNumber !== this.#session.game?.turn?.number) return;
      this.#hint = hint;
      this.selection.choose(hint.move);
    });
  }

  /** Takes note of a move in the viewer's name, whoever made it. `before` is the view in which it was made. */
  see(event, before) {
    const { you, players, autoPass, allowAutoplay, forfeitAfter } = before;
    const move = moveIn(event);
    if (event.seatChanged?.change === "SEAT_CHANGE_WENT_AWAY" && event.seatChanged.player === you?.player) {
      notify(allowAutoplay ? null : { reason: "SHORT_CLOCK" });
    }
    if (!you || move?.player !== you.player) return;
    this.#selection.clear();
    const hadNoPlay = autoPass && you.choices[0]?.action === "MOVE_ACTION_PASS";
    if (move.automatic && !hadNoPlay && !players[you.player - 1].away) {
      const reason = forfeitAfter ? "TIMED_OUT_FORFEIT" : allowAutoplay ? "TIMED_OUT" : "TIMED_OUT_RANKED";
      notify({ reason, values: () => ({ count: forfeitAfter }) });
    }
  }
}
