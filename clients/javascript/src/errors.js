// The SDK's error classes, and the conversion of the server's errors to them.

/** @import * as sdk from "../types/index.js" */

// Each name is spelled out, since a bundler renames classes.
export class PresidentError extends Error {
  name = "PresidentError";

  /**
   * @param {string} message
   * @param {ConstructorParameters<typeof sdk.PresidentError>[1]} details
   */
  constructor(message, { code, reason, retryAfterMs, metadata = {} } = { code: "UNAVAILABLE", reason: "UNAVAILABLE" }) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
    this.metadata = metadata;
  }
}

export class Refused extends PresidentError {
  name = "Refused";
}
export class InvalidRequest extends Refused {
  name = "InvalidRequest";
}
export class NotAllowed extends Refused {
  name = "NotAllowed";
}
export class NotFound extends Refused {
  name = "NotFound";
}
export class Conflict extends Refused {
  name = "Conflict";
}
export class Unavailable extends PresidentError {
  name = "Unavailable";
}
export class ServerError extends PresidentError {
  name = "ServerError";
}

/** @type {[number: number, name: string, kind: typeof PresidentError][]} */
const CODES = [
  [3, "INVALID_ARGUMENT", InvalidRequest],
  [4, "DEADLINE_EXCEEDED", Unavailable],
  [5, "NOT_FOUND", NotFound],
  [7, "PERMISSION_DENIED", NotAllowed],
  [8, "RESOURCE_EXHAUSTED", InvalidRequest],
  [9, "FAILED_PRECONDITION", Conflict],
  [10, "ABORTED", Conflict],
  [11, "OUT_OF_RANGE", InvalidRequest],
  [12, "UNIMPLEMENTED", ServerError],
  [13, "INTERNAL", ServerError],
  [14, "UNAVAILABLE", Unavailable],
  [15, "DATA_LOSS", ServerError],
  [16, "UNAUTHENTICATED", NotAllowed],
];

/**
 * The socket gives the gRPC code's number. REST gives its name as `status`, and the HTTP status as `code`.
 * @param {sdk.Status & { status?: string }} error
 */
export function errorFrom({ code, status, message, details }) {
  const { reason, metadata } = details?.find((detail) => detail.reason) ?? {};
  // The server always gives a reason, so this came from a proxy.
  if (!reason) return noAnswer(message);
  const [, name = "UNKNOWN", Kind = ServerError] =
    CODES.find(([number, name]) => number === code || name === status) ?? [];
  const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
  if (delay) return new Unavailable(message, { code: name, reason, metadata, retryAfterMs: parseFloat(delay) * 1000 });
  return new Kind(message, { code: name, reason, metadata });
}

/** @type {Record<string, string | undefined>} By Node's code for the failure. A browser gives none. */
const WRONG_PROTOCOLS = {
  HPE_INVALID_CONSTANT: "this port does not speak HTTP/1.1, as gRPC's does not: use the HTTP port, by default 8080",
  ERR_SSL_WRONG_VERSION_NUMBER: "this port does not speak TLS: use http://",
};

/** @param {{ cause?: { code?: string } } | undefined} failure */
export function errorFromFetch(failure) {
  const code = failure?.cause?.code;
  const mistake = code && WRONG_PROTOCOLS[code];
  if (mistake) return new InvalidRequest(mistake, { code: "INVALID_ARGUMENT", reason: "WRONG_PROTOCOL" });
  return noAnswer(`the server cannot be reached${code ? ` (${code})` : ""}`, failure);
}

/** @type {(message: string, cause?: unknown) => Unavailable} */
export const noAnswer = (message, cause) => Object.assign(new Unavailable(message), cause && { cause });
