/**
 * The probability that an edge made on each ground is right. Where the development corpus has such edges, the
 * figure follows their measured agreement (docs/accuracy.md). The others are estimates.
 */
export const CONFIDENCE = {
  confirmed: 1,
  printedSha: 0.98,
  printedByScript: 0.95,
  trailer: 0.99,
  distantTrailer: 0.9,
  strayTrailer: 0.3,
  messageAndTime: 0.97,
  messageNearTime: 0.9,
  timeAlone: 0.9,
  mergeOnTime: 0.98,
  mergeLater: 0.85,
  rewriteByMessage: 0.98,
  rewriteByTime: 0.9,
  squashByMessage: 0.9,
  /** Times the confidence of the edge that is passed on. */
  inheritance: 0.99,
  overwhelmingContent: 0.92,
  substantialContent: 0.8,
  slightContent: 0.3,
  checkpoint: 0.5,
  editCall: 0.99,
  editPath: 0.2,
  recordClaim: 0.6,
  timeWindow: 0.5,
  nearestWindow: 0.2,
} as const;
