import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactAndCut, redactJson, redactValue } from '../../src/privacy/excerpt.ts';
import { redact } from '../../src/privacy/redact.ts';
import { presetRules } from '../../src/privacy/rules/preset.ts';

// Secrets are assembled here, so that no scanner finds one in this file.
const noise = (length: number): string => 'Zq7Xw9Kj'.repeat(length).slice(0, length);
const GITHUB_TOKEN = `gh${'p'}_${noise(36)}`;
const boundary = (word: string): string => `-----${word} RSA PRIVATE ${'KEY'}-----`;
const KEY_LINES = [boundary('BEGIN'), `MII${noise(61)}`, noise(64), noise(64), 'Zq7X==', boundary('END')];

/** The text, with `§` where the secret stands, and the secret. */
const PLANTED: [string, string][] = [
  ...[
    GITHUB_TOKEN,
    `github_${'pat'}_${noise(82)}`,
    `sk-${'ant'}-oat01-${noise(95)}`,
    `sk-${'or'}-v1-${noise(64)}`,
    `sk-${noise(48)}`,
    `AI${'za'}${noise(35)}`,
    `AK${'IA'}${noise(16).toUpperCase()}`,
    `sk_${'live'}_${noise(24)}`,
    `gl${'pat'}-${noise(20)}`,
    `hf_${noise(34)}`,
    `npm_${noise(36)}`,
    `pypi-${'Ag'}${noise(60)}`,
    `xox${'b'}-1234-${noise(24)}`,
    `lin_${'api'}_${noise(40)}`,
    `shp${'at'}_${noise(32)}`,
    `https://hooks.${'slack'}.com/services/T01/B01/${noise(24)}`,
    `ey${'J'}${noise(20)}.ey${'J'}${noise(30)}.${noise(43)}`,
  ].map((token): [string, string] => ['§ was printed', token]),
  ['§ # secretlint-disable-line', `lin_${'api'}_${noise(40)}`],
  ['DB_PASSWORD=§', 'made-up-passphrase-91'],
  ['DB_PASSWORD=§', 'a'],
  ['DB_PASS=§', 'p(a&s;s#!'],
  ['SECRET_KEY_BASE=§', 'abc'],
  ['export MAPS_KEY="§"', 'two words'],
  ['PGPASSWORD=§ psql -h db', 'postgres'],
  ['aws_secret_access_key = §', noise(40)],
  ['  password: §', 'changeme'],
  ['POSTGRES_PASSWORD: §', 'postgres'],
  ['{"clientSecret": "§", "user": "ann"}', 'open sesame'],
  ["const apiKey: string = '§';", 'abc'],
  ['{"password": "§"}', '+abc'],
  ['token = "§"', noise(12)],
  ['login --password § --verbose', 'hunter'],
  ['curl -s -u ann:§ https://example.com', 'hunter'],
  ['mysql -u root -p§ shop', 'hunter'],
  ['-H "Authorization: Bearer §"', noise(10)],
  ['Authorization: Basic §', 'YTpiYw=='],
  ['https://example.com/?access_token=§&page=2', 'abc'],
  ['postgres://ann:§@localhost:5432/shop', 'password'],
  ['redis://:§@cache', 'p@s/s#w:rd'],
  ['amqp://ann:§@queue', '1234'],
];

const SETTINGS: Record<string, (text: string) => string> = {
  alone: (text) => text,
  numbered: (text) => `     1\tfirst\n     2\t${text}\n     3\tlast`,
  'in a diff with CRLF': (text) => `@@ -1 +1 @@\r\n-${text}\r\n+${text}\r\n`,
  'JSON-escaped': (text) => JSON.stringify({ output: `first\n${text}\nlast`, code: 0 }),
  'at the end of a JSON string': (text) => JSON.stringify({ output: text, code: 0 }),
};

const HARMLESS = [
  'token = getToken()',
  'password: string',
  'connect(password=password, token=self.token)',
  'const secret = process.env.SECRET;',
  'if (password === other) return;',
  'input("Password: ") + "!"',
  'this.password = password',
  '--- PASS: TestFetchV2 (0.01s)',
  'max_tokens=4096',
  'MAX_TOKENS=4096',
  `API_KEY=$${'{SECRET}'}`,
  'TOKEN=$(cat file)',
  'DB_PASSWORD=',
  'TOKEN_FILE=/run/secrets/token1',
  'PWD=/home/ann',
  'SESSION_SENTINEL=f1d7',
  'Git-Session-Id: 90eb',
  'Author: ann1234567',
  '870b881c0de4f5a6b7c8d9e0f1a2b3c4d5e6f7a8 123e4567-e89b-12d3-a456-426614174000',
  'src/auth/token.ts:12:export function refresh() {',
  'fix(auth): refresh token: handle expiry',
  'task-management-and-scheduling-notes.md',
  'http://localhost:3000/@ann ssh://git@example.com:22/repo',
  'Authorization: Bearer $TOKEN',
  'docker run -u 1000:1000 image',
  `startsWith('${boundary('BEGIN')}')`,
];

describe.each(Object.entries(SETTINGS))('redact, %s', (_name, set) => {
  it.each(PLANTED)('removes only the secret from %s (%#)', (template, secret) => {
    const expected = set(template.replace('§', '[REDACTED]'));
    expect(redact(set(template.replace('§', secret)))).toBe(expected);
    expect(redact(expected)).toBe(expected);
  });

  it.each(HARMLESS)('leaves %s', (text) => {
    expect(redact(set(text))).toBe(set(text));
  });

  it.each([
    ['whole', KEY_LINES],
    ['without its end', KEY_LINES.slice(0, -1)],
    ['without its start', KEY_LINES.slice(2)],
    ['numbered by line', KEY_LINES.map((line, index) => `  ${index + 1}→${line}`)],
    ['in a diff', KEY_LINES.map((line) => `+${line}\r`)],
  ])('removes a private key %s', (_form, lines) => {
    const result = redact(set(`Before it:\n${lines.join('\n')}\nAfter it.`));
    expect(result).not.toMatch(/Zq|7X/);
    expect(result).toMatch(/Before it.*REDACTED.*After it/s);
  });
});

it('has a trigger for each rule of the preset', () => {
  expect(presetRules.filter(({ trigger }) => !trigger)).toEqual([]);
});

it('finds a secret at any distance into a long text', () => {
  for (let padding = 2 ** 14 - 8; padding < 2 ** 14 + 4; padding++)
    expect(redact(`${'…'.repeat(padding)}${GITHUB_TOKEN}`).slice(padding)).toBe('[REDACTED]');
});

describe('redactAndCut', () => {
  it('keeps the head and the tail, and counts the rest', () => {
    const text = `head${'\nline'.repeat(1000)}\ntail`;
    expect(redactAndCut(text, 8)).toBe('head\n[… 5001 characters cut …]\ntail');
    expect(redactAndCut(text, Number.POSITIVE_INFINITY)).toBe(text);
  });

  it('never splits a character', () => {
    expect(redactAndCut('😀'.repeat(20), 10)).not.toMatch(/\p{Surrogate}/u);
  });

  it('keeps no part of a secret, wherever the cuts fall', () => {
    const secrets = fc.constantFrom(
      GITHUB_TOKEN,
      `PASSWORD="${noise(3000)} ${noise(9)}"`,
      `https://ann:${noise(40)}@example.com`,
      `apiKey:\n  '${noise(40)}'`,
      KEY_LINES.join('\n'),
      KEY_LINES.slice(0, -1).join('\n'),
    );
    const filler = fc.constantFrom('. ', '.\n');
    const property = fc.property(secrets, filler, fc.nat(60), fc.nat(600), (secret, unit, padding, limit) => {
      const edge = `${unit.repeat(padding)}${secret}\n${unit.repeat(padding)}`;
      const kept = redactAndCut(edge + unit.repeat(2000) + edge, limit);
      expect(kept.replace(/\d+ characters cut/, '')).not.toMatch(/[Zq7Xw9Kj]{2}/);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('structured values', () => {
  it('redacts strings before they are escaped', () => {
    expect(redactValue({ command: 'A=1\nDB_PASSWORD="x"' }, 100)).toBe(
      JSON.stringify({ command: 'A=1\nDB_PASSWORD="[REDACTED]"' }),
    );
    expect(redactValue(GITHUB_TOKEN, 100)).toBe('[REDACTED]');
    expect(redactValue(undefined, 100)).toBe('');
  });

  it('removes what a secret name holds, and keeps counts', () => {
    const record = (secret: unknown): unknown => ({
      token_count: 12,
      key: 'f1d7',
      db: { password: secret },
      args: ['--password', secret, 'shop'],
      env: [{ name: 'API_KEY', value: secret }],
    });
    expect(redactJson(record('abc'))).toEqual(record('[REDACTED]'));
    expect(redactJson(record(1234))).toEqual(record('[REDACTED]'));
  });

  it('survives deep nesting', () => {
    expect(redactValue(JSON.parse('['.repeat(20_000) + ']'.repeat(20_000)), 1000)).toContain('[REDACTED]');
  });
});
