import { type Attribution, isCredit, Level } from '../../model/attribution.ts';
import { entryOf } from '../../model/collections.ts';
import { ANY_FILE, fileName } from '../../model/paths.ts';
import { type Instant, isoSeconds } from '../../model/time.ts';
import { type Acted, callOf } from '../attribution/case.ts';
import { CONFIDENCE } from '../attribution/confidence.ts';
import type { Dossier, EditNote } from './dossier.ts';

export interface FileEdge extends Attribution {
  repositoryId: string;
  path: string;
  at: Instant;
  committed: boolean;
  insertions: number;
  deletions: number;
}

const MAX_EVIDENCE = 5;

export const isProvenEdit = ({ status, kind }: EditNote): boolean =>
  status === 'ok' && (kind === 'lines' || kind === 'rewrite');

function attributionOf(edit: Acted<EditNote>): Attribution {
  const { contested, sessionIds, subagent } = edit.actor;
  const proven = isProvenEdit(edit);
  const method = proven ? 'EDIT_CALL' : 'EDIT_PATH';
  const summary = `${subagent ? `Its subagent ${subagent}` : 'It'} ${proven ? 'edited' : 'ran a command on'} the file at ${isoSeconds(edit.at)}.`;
  return {
    method,
    level: contested ? Level.AMBIGUOUS : proven ? Level.PROVEN : Level.WEAK,
    confidence: (proven ? CONFIDENCE.editCall : CONFIDENCE.editPath) / sessionIds.length,
    evidence: [{ method, summary, call: callOf(edit) }],
  };
}

/** A successful edit proves a session's link to a file. Any other link takes after its commit's edge. */
export function fileEdgesOf({ edits, edges, places }: Dossier): FileEdge[] {
  const files = new Map<string, FileEdge>();
  const link = (
    repositoryId: string,
    path: string,
    at: Instant,
    { method, level, confidence, evidence }: Attribution,
  ): FileEdge => {
    const fresh = {
      repositoryId,
      path,
      at,
      method,
      level,
      confidence,
      evidence: [],
      committed: false,
      insertions: 0,
      deletions: 0,
    };
    const file = entryOf(files, `${repositoryId} ${path}`, (): FileEdge => fresh);
    if (level < file.level) Object.assign(file, { method, level, confidence, evidence: [] });
    if (level === file.level && file.evidence.length < MAX_EVIDENCE) file.evidence.push(...evidence.slice(0, 1));
    file.at = Math.max(file.at, at);
    return file;
  };
  for (const edit of edits) {
    const place = edit.status === 'failed' ? undefined : places.locate(edit.path, edit.actor.origin);
    if (place?.path && !place.path.startsWith('.git/') && fileName(place.path) !== ANY_FILE)
      link(place.repositoryId, place.path, edit.at, attributionOf(edit));
  }
  for (const edge of edges.filter(({ counted }) => counted)) {
    for (const repositoryId of edge.repositoryIds) {
      for (const { path, insertions, deletions } of edge.files) {
        const file = link(repositoryId, path, edge.authoredAt, edge);
        file.committed ||= isCredit(edge);
        file.insertions += insertions;
        file.deletions += deletions;
      }
    }
  }
  return [...files.values()];
}
