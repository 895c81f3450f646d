import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync } from 'node:fs';
import type { Batch, Problem } from '../../model/batch.ts';
import { DOCUMENT_HARNESSES, LINE_HARNESSES, unsupportedFormat } from '../harnesses/index.ts';
import { encodingProblems, headOf } from '../head.ts';
import { parseLine } from '../json-lines.ts';
import { readLines } from '../lines.ts';
import { nextPosition, type ReadRequest, sampleOf } from '../position.ts';
import { trajectoryStamp } from './files.ts';
import type { LineHarness } from './harness.ts';
import { Recording, type RecordingState } from './recording.ts';

/** About this much of a file goes into one batch, which bounds memory and the length of a transaction. */
const BATCH_BYTES = 16 * 1024 * 1024;

const LINES_TO_RECOGNISE = 50;

interface LineState {
  harness: string;
  pass: string;
  sample: string;
  line: number;
  reader: unknown;
  recording: RecordingState;
}

function recognise(file: number, size: number, path: string): LineHarness | undefined {
  let lines = 0;
  for (const line of readLines(file, 0, size)) {
    for (const entry of parseLine(line).entries) {
      const harness = LINE_HARNESSES.find((candidate) => candidate.recognises(entry, path));
      if (harness) return harness;
    }
    if (++lines >= LINES_TO_RECOGNISE) break;
  }
  return undefined;
}

function notATrajectory(request: ReadRequest, file: number, stamp: string): Batch {
  const head = headOf(file);
  const format = unsupportedFormat(head);
  const problems = format ? [{ cause: `${format} is not a supported format` }] : encodingProblems(head);
  return { position: nextPosition(request, { stamp, offset: 0, state: null, problems }) };
}

function readLineFile(request: ReadRequest, file: number, stamp: string): Batch {
  const { path, previous, seed } = request;
  const { size } = fstatSync(file);
  const saved = previous?.state as LineState | null | undefined;
  const resumed = previous && saved && previous.offset <= size && saved.sample === sampleOf(file, previous.offset);
  const harness = resumed ? LINE_HARNESSES.find((h) => h.harness === saved.harness) : recognise(file, size, path);
  if (!harness) return notATrajectory(request, file, stamp);

  const state: LineState = resumed
    ? saved
    : {
        harness: harness.harness,
        pass: randomUUID(),
        sample: '',
        line: 1,
        reader: harness.initialState(path),
        recording: {},
      };
  const recording = new Recording(path, harness.harness, state.recording, seed);
  const problems: Problem[] = resumed ? [...previous.problems] : [];
  const start = resumed ? previous.offset : 0;
  let damages: Required<Problem>[] = [];
  let offset = start;
  let finished = true;
  for (const line of readLines(file, start, size)) {
    const { entries, damage } = parseLine(line, harness.abridge);
    // An unreadable last line is still being written.
    if (damage && !line.terminated) break;
    for (const entry of entries) harness.read(entry, state.reader, recording);
    if (damage) {
      problems.push({ line: state.line, cause: damage });
      damages.push({ line: state.line, cause: damage });
    }
    if (damages.length) damages = damages.filter((found) => !recording.damage(found.line, found.cause)).slice(0, 10);
    if (line.terminated) state.line += 1;
    offset = line.end;
    finished = offset - start < BATCH_BYTES;
    if (!finished) break;
  }
  state.sample = sampleOf(file, offset);
  const fragments = recording.fragments(state.pass);
  return { fragments, position: nextPosition(request, { stamp: finished ? stamp : '', offset, state, problems }) };
}

async function readDocument(request: ReadRequest, file: number, stamp: string): Promise<Batch> {
  const { path, previous, seed } = request;
  const head = headOf(file);
  const harness = DOCUMENT_HARNESSES.find((candidate) => candidate.recognises(head, path));
  if (!harness) return notATrajectory(request, file, stamp);
  const state = previous?.state ?? harness.initialState(path);
  const recording = new Recording(path, harness.harness, {}, seed);
  const finished = (await harness.read(state, recording)) === 'done';
  const reached = { stamp: finished ? stamp : '', offset: fstatSync(file).size, state, problems: recording.complaints };
  return { fragments: recording.fragments(null), position: nextPosition(request, reached) };
}

/** Reads the next batch of a file. There is more to read until the position has a stamp. */
export async function readTrajectories(request: ReadRequest): Promise<Batch> {
  const stamp = trajectoryStamp(request.path);
  const file = openSync(request.path, 'r');
  try {
    return request.path.endsWith('.jsonl')
      ? readLineFile(request, file, stamp)
      : await readDocument(request, file, stamp);
  } finally {
    closeSync(file);
  }
}
