// The JavaScript SDK for President. `types/index.d.ts` documents each of these names.

export { fits, moveFrom } from "./choices.js";
export { createClient } from "./client.js";
export {
  Conflict,
  InvalidRequest,
  NotAllowed,
  NotFound,
  PresidentError,
  Refused,
  ServerError,
  Unavailable,
} from "./errors.js";
export { applyEvent } from "./view.js";
