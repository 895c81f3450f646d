import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'postgresql',
  schema: './src/store/tables/{facts,derived,ledger}.ts',
  out: './migrations',
  casing: 'snake_case',
});
