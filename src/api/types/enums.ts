import { Level, type Method, type Role, type Verdict } from '../../model/attribution.ts';
import type { BindingKind, Exclusion, FindingKind, GradeState, Outcome } from '../../model/sessions.ts';
import { enumOf, mappedEnumOf } from '../builder.ts';

export const MethodEnum = enumOf<Method>(
  'AttributionMethod',
  'How a link was found. An edge has the first that applies.',
  {
    MANUAL: 'A person confirmed it.',
    COMMIT_OUTPUT: "The session's own commit-making command printed the SHA.",
    TRAILER: "The commit's message names the session.",
    COMMIT_COMMAND: 'The session ran a commit command whose message and time match.',
    MERGE_COMMAND: 'The session merged the pull request or the branch. This is never authorship.',
    REWRITE: "The commit is an amended, rebased, cherry-picked or squashed form of the session's.",
    EDIT_CONTENT: "Lines that the commit adds or removes are lines that the session's edits added or removed.",
    CHECKPOINT: 'An Entire checkpoint links them. Idle sessions are linked too, so alone it is a hint.',
    EDIT_PATH: 'The session changed the file shortly before, in a way that its transcript does not show.',
    RECORD_CLAIM: "The session's record lists the commit, and it has no trajectory.",
    TIME_WINDOW: 'The commit was authored while the session ran, and it has no trajectory.',
    NEAREST_WINDOW: 'The session is the nearest to the commit in time, within 30 minutes, and has no trajectory.',
    EDIT_CALL: 'A successful edit call changed the file.',
  },
);

export const LevelEnum = mappedEnumOf<Level>(
  'ConfidenceLevel',
  'Strongest first. `minLevel: AMBIGUOUS` gives every edge.',
  {
    PROVEN: [Level.PROVEN, 'Credit, on direct evidence.'],
    LIKELY: [Level.LIKELY, 'Credit, on evidence that leaves some doubt.'],
    WEAK: [Level.WEAK, 'A hint for an investigator. It reaches no deliverable, vital or reward.'],
    AMBIGUOUS: [Level.AMBIGUOUS, 'One of several sessions that fit equally well.'],
  },
);

export const RoleEnum = enumOf<Role>('Role', 'What a session did for a commit.', {
  COMMITTED: 'It made the commit, or an earlier form of it.',
  WROTE: 'It wrote some of the lines.',
  MERGED: 'It merged the work.',
});

export const VerdictEnum = enumOf<Verdict>('Verdict', 'What the evidence makes of a claim.', {
  CONFIRMED: 'The evidence bears it out.',
  REFUTED: 'The evidence names someone else, or a fully understood trajectory shows no such work.',
  UNVERIFIABLE: 'There is no evidence either way.',
});

export const BindingEnum = enumOf<BindingKind>('Binding', "How a session's trajectory was shown to be its own.", {
  SENTINEL: "The trajectory's system prompt or first user message holds the session's key.",
  DIRECT: 'It has no record, or its record alone points at the trajectory and nothing contradicts that.',
  TIME_FIT: "Exactly one trajectory starts and ends with the record's window.",
  TIME_SLICE: 'Several runs resumed one trajectory, and this one has the calls in its window.',
  CONTESTED: 'Several records fit the trajectory equally well. None of them gets credit for it.',
  MISSING: 'No trajectory can be shown to be its own.',
});

export const OutcomeEnum = enumOf<Outcome>('Outcome', 'What a session came to, by the evidence.', {
  PRODUCTIVE: 'It has credit for a commit, edited a repository, or acted on a pull request or an issue.',
  NOOP: 'Its whole trajectory is understood, and shows none of that.',
  FAILED: 'Its record says so, or its exit code is neither 0 nor 124.',
  VIOLATED_POLICY: 'Its record says so.',
  UNKNOWN: 'The evidence does not say.',
});

export const BasisEnum = enumOf('RewardBasis', 'What a reward is made from. The two are never mixed.', {
  EVIDENCE: 'A formula over credited work.',
  GRADE: 'The latest clean score in a dimension.',
});

export const ExclusionEnum = enumOf<Exclusion>('RewardExclusion', 'Why a session has no reward.', {
  RUNNING: 'It has no record yet, and its last event is under 30 minutes old.',
  NO_TRAJECTORY: 'Its binding is MISSING.',
  CONTESTED: 'Its binding is CONTESTED.',
  UNKNOWN_OUTCOME: 'Its outcome is UNKNOWN.',
  INFRASTRUCTURE_FAILURE: 'It failed for authentication, a rate limit or an API fault.',
  UNSEEN_REPOSITORY: 'It committed in a repository that is not ingested, so its work would look smaller than it is.',
  SUBAGENT: "A subagent's work is rewarded once, in its root session.",
  UNGRADED: 'It has no score in the dimension.',
  CONTAMINATED: "Its record's score judged work that is not the session's.",
  STALE: 'Its deliverables have changed since they were scored.',
});

export const GradeStateEnum = enumOf<GradeState>('GradeState', "Whether what a score judged is still the session's.", {
  CLEAN: 'It is.',
  CONTAMINATED: 'The record claimed a commit that is not credited to it, or pointed at the wrong trajectory.',
  STALE: "The deliverables' digest has changed since.",
});

export const FindingKindEnum = enumOf<FindingKind>('FindingKind', 'Something about a session that deserves a look.', {
  UNSUPPORTED_CLAIM: 'Its record lists a commit that the evidence does not give it.',
  SHARED_TRAJECTORY: 'Another record points at the same trajectory.',
  COMMIT_DID_NOT_LAND: 'It tried or announced a commit that was never made.',
  DAMAGED_TRAJECTORY: 'A complete line of its trajectory is unreadable.',
  REVERTED: 'A commit of its was reverted.',
});

export const DirectionEnum = enumOf('OrderDirection', 'Which way a list runs.', {
  ASC: 'The least, or the oldest, first.',
  DESC: 'The greatest, or the newest, first.',
});
