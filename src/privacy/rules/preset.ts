import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Rule, Span } from './rule.ts';

type Scanner = (typeof rules)[number];

interface Finding {
  message: Record<string, unknown> | undefined;
  range: Span;
}

/** A scanner that is not listed runs on every text, so an upgrade of the preset can cost time but never a secret. */
const KEYWORDS: Record<string, string[]> = {
  '1password': ['ops_ey'],
  anthropic: ['sk-ant-'],
  aws: ['secret_access', 'secretaccess'],
  github: ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'],
  linear: ['lin_api_'],
  npm: ['npm_'],
  openai: ['T3BlbkFJ'],
  privatekey: ['PRIVATE KEY'],
  sendgrid: ['SG.'],
  shopify: ['shppa_', 'shpca_', 'shpat_', 'shpss_'],
  slack: ['xox', 'xapp-', 'hooks.slack'],
};

const LEFT_OUT = new Set([
  // Would let a comment in a transcript switch redaction off.
  'filter-comments',
  // Judges whole files, which it reads from disk. The private key rules find the secret in them.
  'gcp',
  // These two report a URL's host and path too, and pass weak passwords. The URL rule finds all that they find.
  'basicauth',
  'database-connection-string',
]);

/** Some scanners report a range that starts at the secret's name, so the value in their message is trusted first. */
function locate(text: string, { message, range }: Finding): Span {
  const secret = message?.KEY ?? message?.TOKEN;
  if (typeof secret !== 'string') return range;
  const start = text.indexOf(secret, range[0]);
  return start < 0 ? range : [start, start + secret.length];
}

/** Secretlint's engine is asynchronous, but its scanners are not, and they use only this much of their context. */
function scan(scanner: Scanner, content: string): Span[] {
  const spans: Span[] = [];
  const context = {
    createTranslator: () => (_id: string, data: Finding['message']) => data,
    report: (finding: Finding) => spans.push(locate(content, finding)),
  };
  // A bare name that is no file and implies no format: given none, the npm scanner assumes a package.json.
  const source = { content, filePath: '<text>', ext: '' } as SecretLintSourceCode;
  scanner.create(context as unknown as SecretLintRuleContext, {}).file?.(source);
  return spans;
}

export const presetRules: Rule[] = rules.flatMap((scanner) => {
  const name = scanner.meta.id.replace('@secretlint/secretlint-rule-', '');
  const keywords = KEYWORDS[name];
  return LEFT_OUT.has(name) ? [] : [{ trigger: keywords && { keywords }, find: (text: string) => scan(scanner, text) }];
});
