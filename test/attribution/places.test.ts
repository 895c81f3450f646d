import { describe } from 'vitest';
import { lines } from './code.ts';
import { EVERY_HARNESS, stories, story } from './story.ts';

const COMMIT = `git add -A && git commit -qm 'Save my work'`;
const WRITE = `cat > rules.ts <<'END'\n${lines('rule')}END`;

describe('a cd that fails', () => {
  stories(
    'leaves nothing written in its folder',
    {
      'and ends the script': [`cd lib && ${WRITE}`],
      'and the script goes on': [`cd lib\n${WRITE}`],
      'before another': [`cd lib; cd .; ${WRITE}`],
      'in bash': [`cd lib; ${WRITE}`, { output: '/bin/bash: line 1: cd: lib: No such file or directory' }],
      'in zsh': [`cd ./lib/; ${WRITE}`, { output: '(eval):cd:1: no such file or directory: ./lib/' }],
      'in German': [`pushd lib; ${WRITE}`, { output: 'bash: pushd: lib: Datei oder Verzeichnis nicht gefunden' }],
    },
    (s, script) => {
      const agent = s.launch({ format: Object.values(EVERY_HARNESS)[s.number % 3] });
      agent.shell(...script);
      s.mentioned(s.repository.commit('Mine', { files: { 'lib/rules.ts': lines('rule') } }));
      s.session(agent, { outcome: 'UNKNOWN' });
    },
  );

  story('takes nothing from the edits before it', (s) => {
    const agent = s.launch();
    agent.shell(`mkdir lib && cd lib && ${WRITE}\ncd gone && ls`);
    s.credited(s.person(COMMIT), agent);
  });
});
