import type { DocumentHarness } from '../../trajectories/harness.ts';
import { objectOf, objectsOf, readObject } from '../json.ts';
import { writeSession } from './session.ts';

/** The output of `opencode export`. */
export const opencodeExport: DocumentHarness<null> = {
  harness: 'opencode',
  initialState: () => null,
  recognises: (head) => /^\s*\{\s*"info"\s*:\s*\{/.test(head) && /"projectID"\s*:|"id"\s*:\s*"ses_/.test(head),
  async read(_, transcript) {
    const { info, messages } = readObject(transcript.path);
    const list = objectsOf(messages).map((message) => ({
      info: objectOf(message.info),
      parts: objectsOf(message.parts),
    }));
    writeSession(objectOf(info), list, transcript);
    return 'done';
  },
};
