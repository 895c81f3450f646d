const CLAUDE_FAMILY = /(?:^|claude-(?:[\d.-]+-)?)(opus|sonnet|haiku)(?![a-z])/;

/**
 * The name that models are grouped by: no provider, route or snapshot date. Launchers choose Claude models by
 * family alone (`opus`), so every version of one is that family.
 */
export function normalModel(raw: string): string {
  const name = raw
    .toLowerCase()
    .replace(/@.*|\[.*\]$/, '')
    .replace(/.*\//, '');
  return CLAUDE_FAMILY.exec(name)?.[1] ?? name.replace(/-\d{4}-?\d\d-?\d\d$/, '');
}
