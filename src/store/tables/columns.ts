import { bigint, customType, jsonb, pgSchema } from 'drizzle-orm/pg-core';
import { integersIn, packIntegers } from '../../model/packing.ts';

export const SCHEMA_NAME = 'receipts';

export const { table } = pgSchema(SCHEMA_NAME);

/** Text that is compared byte by byte: faster, the same on every server, and a prefix is a range. */
export const name = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

/** Times in milliseconds since the epoch, and 52-bit keys. */
export const whole = () => bigint({ mode: 'number' });

export const json = <T>() => jsonb().$type<T>();

const bytesOf = (value: unknown): Buffer => {
  const bytes = value as Uint8Array;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
};

/** Bytes that the program handles as base64. Like `packed`, it is written by `insertRows` alone. */
export const base64 = customType<{ data: string }>({
  dataType: () => 'bytea',
  fromDriver: (value) => bytesOf(value).toString('base64'),
});

/** 32-bit integers, four bytes each. */
export const packed = customType<{ data: number[] }>({
  dataType: () => 'bytea',
  toDriver: packIntegers,
  fromDriver: (value) => integersIn(bytesOf(value)),
});
