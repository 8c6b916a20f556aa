// What this browser remembers, in localStorage, or only in memory if storage is denied.

const PREFIX = "president.";
const unstored = new Map();

export function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

export const recallList = (name) => (Array.isArray(recall(name)) ? recall(name).filter(Boolean) : []);

export const myName = () => String(recall("name") ?? "").trim();

export function forgetAll() {
  unstored.clear();
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  } catch {
    // Storage is denied, so it holds nothing.
  }
}

/** Calls `onChange` when another tab changes the value. */
export function whenChanged(name, onChange, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + name && onChange(event), { signal });
}
