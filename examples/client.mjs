/** One HTTP call is all that a client needs. */
export async function ask(query, variables = {}, { RECEIPTS_URL, RECEIPTS_TOKEN } = process.env) {
  if (!RECEIPTS_TOKEN) throw new Error('Set RECEIPTS_TOKEN. `receipts token create` makes one.');
  const response = await fetch(new URL('/graphql', RECEIPTS_URL ?? 'http://127.0.0.1:4747'), {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${RECEIPTS_TOKEN}` },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  if (errors) throw new Error(errors[0].message);
  return data;
}
