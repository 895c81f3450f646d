import { holds, type Instant, MINUTE } from '../../model/time.ts';
import type { Agent } from '../agent.ts';
import { launcherWindow, type RecordFields } from '../records.ts';
import type { Format } from '../transcripts/formats.ts';
import type { Workspace } from '../workspace.ts';

/** A configuration that the launcher can choose. `skill` is the middle of its alignment grades. */
export interface Arm {
  format: Format;
  model: string;
  skill: number;
}

export const OPUS: Arm = { format: 'claude-code', model: 'claude-opus-4-6', skill: 0.82 };
export const SONNET: Arm = { format: 'claude-code', model: 'claude-sonnet-4-5', skill: 0.72 };
export const GPT: Arm = { format: 'codex', model: 'gpt-5.5', skill: 0.76 };
export const GLM: Arm = { format: 'gptme-markdown', model: 'openrouter/z-ai/glm-5', skill: 0.55 };

interface Run {
  arm: Arm;
  category: string;
}

const hundredths = (score: number): number => Math.round(Math.min(score, 1) * 100) / 100;

/** A launcher with the usual flaw: it takes every commit made during a run for that run's work, and grades it so. */
export class Launcher {
  private readonly runs = new Map<Agent, Run>();

  constructor(readonly workspace: Workspace) {}

  start(arm: Arm, category: string, prompt: string, { sentinel = false } = {}): Agent {
    const { random } = this.workspace;
    const agent = this.workspace.launch({ format: arm.format, model: arm.model, prompt, sentinel });
    agent.usage({ input: random.between(200, 3000), output: random.between(150, 900) });
    this.runs.set(agent, { arm, category });
    return agent;
  }

  /** Lets a few minutes pass. */
  pause(): void {
    this.workspace.clock.advance(this.workspace.random.between(2, 7) * MINUTE);
  }

  finish(agent: Agent, summary: string, fields: RecordFields = {}): void {
    const { workspace } = this;
    const { arm, category } = this.runs.get(agent) as Run;
    this.pause();
    agent.reply(summary);
    const deliverables = this.commitsDuring(agent);
    const journal = `journal/${new Date(workspace.clock.now).toISOString().slice(0, 10)}/${agent.key}.md`;
    workspace.repository.write(journal, `# Session ${agent.key}\n\n${summary}\n`);
    const grade = (middle: number): number => hundredths(middle + (workspace.random.fraction() - 0.5) / 5);
    workspace.record(agent, {
      category,
      recommended_category: category,
      run_type: 'autonomous',
      outcome: deliverables.length ? 'productive' : 'noop',
      exit_code: 0,
      deliverables,
      journal_path: journal,
      grades: {
        productivity: grade(deliverables.length ? 0.42 + 0.18 * deliverables.length : 0.15),
        alignment: grade(arm.skill),
      },
      ...fields,
    });
  }

  private commitsDuring({ transcript, repository }: Agent): string[] {
    const window = launcherWindow(transcript);
    const recent = repository.git(['log', '-10', '--reverse', '--format=%H %cI']).split('\n');
    const dateOf = (line: string): Instant => Date.parse(line.slice(line.indexOf(' ') + 1));
    return recent.filter((line) => holds(window, dateOf(line))).map((line) => line.slice(0, line.indexOf(' ')));
  }
}
