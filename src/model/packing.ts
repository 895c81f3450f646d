/** 32-bit integers, four bytes each, in base64. */
export function packIntegers(numbers: readonly number[]): string {
  const bytes = Buffer.allocUnsafe(numbers.length * 4);
  for (const [index, number] of numbers.entries()) bytes.writeInt32LE(number, index * 4);
  return bytes.toString('base64');
}

export function integersIn(bytes: Buffer): number[] {
  const numbers: number[] = [];
  for (let offset = 0; offset < bytes.length; offset += 4) numbers.push(bytes.readInt32LE(offset));
  return numbers;
}
