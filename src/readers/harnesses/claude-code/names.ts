import { basename } from 'node:path';
import { portablePath } from '../../../model/paths.ts';
import { idOf } from '../../json.ts';
import type { JsonObject, TrajectoryName } from '../../trajectories/harness.ts';

/** What a file's path says of its entries, for those that do not say it themselves. */
export interface FileIdentity {
  session: string;
  agent?: string;
}

export function identityOf(path: string): FileIdentity {
  const name = basename(path, '.jsonl');
  const parent = /([^/]+)\/subagents\/(?:.*\/)?agent-[^/]+$/.exec(portablePath(path))?.[1];
  return { session: parent ?? name, agent: /^agent-(.+)/.exec(name)?.[1] };
}

/** The trajectory that an entry belongs to. */
export function nameOf(entry: JsonObject, file: FileIdentity): TrajectoryName {
  const stated = idOf(entry.sessionId);
  const session = stated && !stated.startsWith('agent-') ? stated : file.session;
  if (entry.isSidechain !== true && !file.agent) return { key: session };
  // Early versions gave subagents no id.
  return { key: idOf(entry.agentId) ?? file.agent ?? 'sidechain', scope: session, parentKey: session };
}
