// Follows the rematch that a finished game names, until it starts.

import { client } from "./client.js";
import { redraw } from "./dom.js";
import { isWaiting } from "./views/player.js";

export class Rematch {
  /** Its latest view, if this browser may watch it. */
  game;
  /** Whether it has started where this browser may not watch. */
  isHidden = false;

  constructor(gameId, token, signal) {
    this.gameId = gameId;
    const stream = client.session(gameId, { token, onRetry() {} });
    this.close = () => stream.close();
    signal.addEventListener("abort", this.close);
    stream.subscribe(({ game, error }) => {
      [this.game, this.isHidden] = [error ? undefined : game, Boolean(error)];
      if (game && !isWaiting(game)) queueMicrotask(this.close);
      redraw();
    });
  }
}
