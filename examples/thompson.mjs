/** Marsaglia and Tsang's method, for a shape of 1 or more. */
function gamma(shape, random) {
  const d = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const v = (1 + normal / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(1 - random()) < normal ** 2 / 2 + d - d * v + d * Math.log(v)) return d * v;
  }
}

/** Draws once from each arm's Beta posterior, and returns the arm with the highest draw. */
export function choose(arms, random = Math.random) {
  const draws = arms.map(({ posterior: { alpha, beta } }) => {
    const successes = gamma(alpha, random);
    return successes / (successes + gamma(beta, random));
  });
  return arms[draws.indexOf(Math.max(...draws))];
}
