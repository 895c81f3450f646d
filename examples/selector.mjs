// Prints the configuration to launch next, by Thompson sampling. Needs a token with the READ scope.
//   node examples/selector.mjs claude-code/opus claude-code/sonnet codex/gpt-5.5
import { ask } from './client.mjs';
import { choose } from './thompson.mjs';

const candidates = process.argv.slice(2);
if (!candidates.length) throw new Error('Name the arms to choose from, as `receipts rewards` prints them.');

const { arms } = await ask(`{
  arms(by: [HARNESS, MODEL], filter: { recorded: true }, halfLifeDays: 30) { name posterior { alpha beta } }
}`);

const untried = (name) => ({ name, posterior: { alpha: 1, beta: 1 } });
console.log(choose(candidates.map((name) => arms.find((arm) => arm.name === name) ?? untried(name))).name);
