/** A text's place in one model's space. Vectors of two models cannot be compared. */
export interface Embedding {
  model: string;
  vector: Int8Array;
}

/** One byte a dimension. A cosine ignores scale, so each vector uses the byte's whole range. */
export function quantise(values: readonly number[]): Int8Array {
  const largest = values.reduce((max, value) => Math.max(max, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(values, (value) => Math.round((value / largest) * 127));
}

/** The cosine, or 0 for embeddings that cannot be compared. */
export function similarity(a: Embedding, b: Embedding): number {
  if (a.model !== b.model || a.vector.length !== b.vector.length) return 0;
  let product = 0;
  let squaresOfA = 0;
  let squaresOfB = 0;
  for (let index = 0; index < a.vector.length; index++) {
    const x = a.vector[index] ?? 0;
    const y = b.vector[index] ?? 0;
    product += x * y;
    squaresOfA += x * x;
    squaresOfB += y * y;
  }
  return product === 0 ? 0 : product / Math.sqrt(squaresOfA * squaresOfB);
}
