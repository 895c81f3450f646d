import { objectOf, objectsOf, readObject } from '../../json.ts';
import type { DocumentHarness, NoState } from '../../trajectories/harness.ts';
import { writeSession } from './session.ts';

/** The output of `opencode export`. */
export const opencodeExport: DocumentHarness<NoState> = {
  harness: 'opencode',
  initialState: () => ({}),
  recognises: (head) => /^\s*\{\s*"info"\s*:\s*\{/.test(head) && /"projectID"\s*:|"id"\s*:\s*"ses_/.test(head),
  async read(_, transcript) {
    const { info, messages } = readObject(transcript);
    const list = objectsOf(messages).map((message) => ({
      info: objectOf(message.info),
      parts: objectsOf(message.parts),
    }));
    writeSession(objectOf(info), list, transcript);
    return 'done';
  },
};
