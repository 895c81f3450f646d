import type { Period } from '../../src/model/time.ts';
import { launcherWindow, type RecordFields, runFields } from '../../src/sample/records.ts';
import type { Transcript } from '../../src/sample/transcripts/transcript.ts';
import type { Workspace } from '../../src/sample/workspace.ts';
import type { FleetSettings } from './options.ts';
import { countBefore, type PlannedCommit, type PlannedSession } from './plan.ts';

const CATEGORIES = ['code', 'code', 'code', 'code', 'infrastructure', 'testing', 'cleanup', 'content', 'triage'];

/** Writes records as launchers do: some claim whatever was committed meanwhile, and some mistake the transcript. */
export class Launcher {
  private readonly latestTranscripts = new Map<string, string>();

  /** `history` is in order of time. */
  constructor(
    private readonly workspace: Workspace,
    private readonly history: PlannedCommit[],
    private readonly settings: FleetSettings,
  ) {}

  recordOf({ key, commits }: PlannedSession, transcript: Transcript): RecordFields {
    const { random, repository } = this.workspace;
    const claimed = random.chance(this.settings.overClaimRate)
      ? this.commitsIn(launcherWindow(transcript))
      : commits.filter(({ kind }) => kind !== 'handover');
    const mistaken = random.chance(this.settings.wrongPointerRate) && this.latestTranscripts.get(transcript.harness);
    this.latestTranscripts.set(transcript.harness, transcript.path);
    const category = random.pick(CATEGORIES);
    return {
      session_id: key,
      ...runFields(transcript),
      trajectory_path: mistaken || transcript.path,
      project: repository.path,
      category,
      recommended_category: category,
      run_type: 'autonomous',
      context_tier: random.pick(['standard', 'standard', 'extended']),
      outcome: claimed.length || commits.length ? 'productive' : 'noop',
      exit_code: 0,
      deliverables: claimed.map(({ sha }) => sha),
      grades: { productivity: this.grade(claimed.length), alignment: this.grade(commits.length + 1) },
    };
  }

  /** Rises with the number of commits, saturates, and has noise. */
  private grade(commits: number): number {
    return Math.round(80 * (1 - 0.5 ** commits) + 20 * this.workspace.random.fraction()) / 100;
  }

  private commitsIn({ from, to }: Period): PlannedCommit[] {
    return this.history.slice(countBefore(this.history, from), countBefore(this.history, to + 1));
  }
}
