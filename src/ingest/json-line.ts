/** Newer versions of `readline` also end a line at U+2028 and U+2029, which JSON leaves as they are. */
export const jsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
