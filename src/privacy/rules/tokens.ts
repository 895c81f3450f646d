import { literal, patternRule, type Rule } from './rule.ts';

type Shape = readonly [prefixes: string[], body: RegExp];

/** Lengths are open-ended: vendors change them, and a token that was cut short still tells too much. */
const SHAPES: Record<string, Shape> = {
  receipts: [['rcpt_'], /[0-9a-f]{16,}/],
  anthropic: [['sk-ant-'], /[a-z]{3,6}\d\d-[\w-]{8,}/],
  openAiAndOpenRouter: [['sk-'], /(?:(?:proj|svcacct|admin|or|live|test)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)/],
  gitHub: [['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'], /\w{20,}/],
  gitLab: [['glpat-', 'glptt-', 'gldt-', 'glrt-', 'glcbt-', 'gloas-'], /[\w-]{20,}(?:\.\w\w\.\w{9})?/],
  awsKeyId: [['AKIA', 'ASIA'], /[A-Z0-9]{16,}/],
  google: [['AIza', 'GOCSPX-'], /[\w-]{24,}/],
  googleOAuth: [['ya29.', '1//0'], /[\w-][\w.-]{29,}/],
  stripe: [['sk_live_', 'sk_test_', 'rk_live_', 'rk_test_', 'whsec_'], /[A-Za-z0-9]{16,}/],
  huggingFaceGroqAndNpm: [['hf_', 'gsk_', 'npm_'], /[A-Za-z0-9]{30,}/],
  xAiAndPerplexity: [['xai-', 'pplx-'], /[A-Za-z0-9]{40,}/],
  pyPi: [['pypi-Ag'], /[\w-]{30,}/],
  slack: [['xox'], /[a-z]-\d[\w-]{9,}/],
  sendGrid: [['SG.'], /[\w-]{20,24}\.[\w-]{30,}/],
  digitalOceanAndDocker: [['dop_v1_', 'doo_v1_', 'dor_v1_', 'dckr_pat_'], /[\w-]{24,}/],
  vault: [['hvs.'], /[\w-]{24,}/],
  tailscale: [['tskey-'], /[\w-]{24,}/],
  age: [['AGE-SECRET-KEY-'], /[A-Z0-9]{40,}/],
};

/** A token may follow a colour code or a percent escape, although both end in a letter or a digit. */
const START = /(?<![A-Za-z0-9])|(?<=\[[\d;]{0,12}[mK]|%[\dA-F]{2}|\\u[\da-f]{4})/.source;

function shapeRule([prefixes, body]: Shape): Rule {
  const pattern = new RegExp(`(?:${START})(?:${prefixes.map(literal).join('|')})${body.source}`, 'g');
  return patternRule({ keywords: prefixes, followedBy: body }, pattern, () => true);
}

export const tokenRules: Rule[] = [
  ...Object.values(SHAPES).map(shapeRule),
  // A JSON Web Token. Taking the whole run and judging it afterwards avoids a rescan from each `eyJ` inside it.
  patternRule(
    { keywords: ['eyJ'] },
    /eyJ[\w-]{8,}(?:\.[\w-]+){0,4}/g,
    (run) => run.includes('.eyJ') || run.split('.').length > 2,
  ),
];
