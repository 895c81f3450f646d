import type { Random } from '../../src/sample/random.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

export const NOUNS = words(`account address alert archive asset audit balance batch budget bundle campaign cart
  channel charge claim comment contract coupon credit cursor customer delivery device digest discount document draft
  event export feed filter folder grant invoice item label ledger limit member message metric notice offer order
  parcel payment payout permit plan policy price profile quota rate receipt refund region report review route
  schedule segment shipment stock`);
export const AREAS = words(`api auth billing cache catalog checkout config email events gateway imports inventory jobs
  logging metrics notify orders pricing reports search sessions shipping storage sync`);
const VERBS = words(`apply build check collect compare convert count fetch find format group load merge normalise
  parse prepare rank refresh render resolve select split store validate`);
const ADJECTIVES = words(`active archived cached current default draft expired failed final first latest local
  missing next oldest open partial pending previous primary recent remote shared stale`);

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const variable = (random: Random): string => random.pick(ADJECTIVES) + capitalised(random.pick(NOUNS));

export const functionName = (random: Random): string => random.pick(VERBS) + capitalised(variable(random));

export const phrase = (random: Random): string =>
  `${random.pick(VERBS)} the ${random.pick(ADJECTIVES)} ${random.pick(NOUNS)} of each ${random.pick(NOUNS)}`;

export const sentence = (random: Random): string => capitalised(phrase(random));

/** Most are unique in a whole fleet. The last is boilerplate, which real code repeats too. */
const STATEMENTS: ((random: Random) => string)[] = [
  (r) => `const ${variable(r)} = await ${functionName(r)}(${r.pick(NOUNS)}, context);`,
  (r) => `const ${variable(r)} = ${r.pick(NOUNS)}s.filter((entry) => entry.${variable(r)} > ${r.between(1, 500)});`,
  (r) => `if (!${variable(r)}) throw new Error('Cannot ${phrase(r)}');`,
  (r) => `for (const ${r.pick(NOUNS)} of ${variable(r)}s) {\n    ${functionName(r)}(${variable(r)});\n  }`,
  (r) => `context.log.debug({ ${variable(r)} }, '${phrase(r)}');`,
  (r) => `${variable(r)}.${r.pick(NOUNS)}Count += ${functionName(r)}(${r.pick(NOUNS)}).length;`,
  () => 'context.signal.throwIfAborted();',
];

export const statement = (random: Random): string => random.pick(STATEMENTS)(random);

/** A plausible function of 4 to about 15 lines. */
export function functionText(random: Random): string {
  const noun = random.pick(NOUNS);
  const header = `export async function ${functionName(random)}(${noun}: ${capitalised(noun)}, context: Context) {\n`;
  const body = Array.from({ length: random.between(1, 7) }, () => `  ${statement(random)}\n`).join('');
  return `${header}${body}  return ${functionName(random)}(${variable(random)});\n}\n`;
}
