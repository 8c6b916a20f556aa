// Has `tsc` check that the source exports exactly what `types/index.d.ts` declares.

type Source = typeof import("./src/index.js");
type Declared = typeof import("./types/index.js");

export const implementsAll = (source: Source): Declared => source;
export const declaresAll = (name: keyof Source): keyof Declared => name;
