// One connection of `PlayGame`, over a WebSocket in JSON.

/** @import { PlayGameRequest, PlayGameResponse } from "../types/index.js" */
/** @import { Settings } from "./settings.js" */

import { errorFrom, noAnswer } from "./errors.js";
import { Queue } from "./queue.js";
import { withTimeout } from "./waiting.js";

export class Socket {
  hasOpened = false;
  #signal;
  #webSocket;
  /** @type {Queue<string>} */
  #frames = new Queue();

  /**
   * @param {string} gameId
   * @param {string} token
   * @param {Settings} settings
   */
  constructor(gameId, token, { url, WebSocket, includeSignals, stayAfterEnd, signal }) {
    const address = `${url.replace("http", "ws")}/v1/games/${encodeURIComponent(gameId)}:play`;
    this.#signal = signal;
    this.#webSocket = /** @type {globalThis.WebSocket} */ (new WebSocket(address));
    this.#webSocket.onopen = () => {
      this.hasOpened = true;
      this.send({ token, watch: { includeSignals, stayAfterEnd, confirmMoves: true } });
    };
    this.#webSocket.onmessage = ({ data }) => this.#frames.push(data);
    this.#webSocket.onerror = this.#webSocket.onclose = () => this.#frames.end(noAnswer("the connection was lost"));
  }

  /** @param {PlayGameRequest} message */
  send(message) {
    this.#webSocket.send(JSON.stringify(message));
  }

  /**
   * Throws if the stream ends with an error, is lost, or is silent for too long.
   * @param {number} timeoutMs
   * @returns {Promise<PlayGameResponse>}
   */
  async receive(timeoutMs) {
    const frame = await withTimeout(timeoutMs, this.#signal, () => this.#frames.next());
    const message = JSON.parse(/** @type {string} */ (frame));
    if (message.end?.code) throw errorFrom(message.end);
    return message;
  }

  /** Does not wait for the server's close frame, which never comes on a dead connection. */
  close() {
    this.#frames.end(noAnswer("the connection stopped answering"));
    this.#webSocket.close();
  }
}
