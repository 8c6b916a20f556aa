/**
 * Each view is built from the one before, so a reader that sorted a hand in place would corrupt all later ones.
 * @type {<T>(value: T) => T}
 */
export function deepFreeze(value) {
  if (value && typeof value === "object" && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}
