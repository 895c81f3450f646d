const MARKS = /\\.|"|(?:NaN|-?Infinity)(?=\s*[,}\]])/g;

/** Python's `json.dumps` writes `NaN` and `Infinity`, which are not JSON. Outside strings, each becomes `null`. */
export function nullNonFinite(json: string): string {
  let quoted = false;
  return json.replace(MARKS, (mark) => {
    if (mark === '"') quoted = !quoted;
    return quoted || mark === '"' || mark.startsWith('\\') ? mark : 'null';
  });
}
