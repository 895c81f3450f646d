const REPORT = Buffer.from(',"toolUseResult":{');
const NEXT_KEY = Buffer.from(',"');
/** The field that holds a copy, and the one after it: in the report of an edit, and in that of a read. */
const COPIES = [
  [',"originalFile":"', ',"structuredPatch":'],
  [',"content":"', ',"numLines":'],
].map((fields) => fields.map((field) => Buffer.from(field)) as [Buffer, Buffer]);
const MIN_LINE_BYTES = 4096;

/**
 * Takes out the whole file that a tool's report repeats: a third of a transcript, which nothing reads.
 * A quote inside a JSON string is escaped, so these bytes can only be keys.
 */
export function withoutFileCopy(line: Buffer): Buffer {
  const report = line.length < MIN_LINE_BYTES ? -1 : line.indexOf(REPORT);
  if (report < 0) return line;
  for (const [field, follower] of COPIES) {
    const start = line.indexOf(field, report);
    const end = start < 0 ? -1 : line.indexOf(NEXT_KEY, start + field.length);
    if (end >= 0 && follower.equals(line.subarray(end, end + follower.length)))
      return Buffer.concat([line.subarray(0, start), line.subarray(end)]);
  }
  return line;
}
