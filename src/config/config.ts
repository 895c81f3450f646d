import { existsSync } from 'node:fs';
import type { Source } from '../model/batch.ts';
import type { Settings } from './settings.ts';

export interface Thresholds {
  highValue: number;
  lowCoverage: number;
  neglectedShare: number;
  convergedVariance: number;
}

/** What the configuration file says. */
export interface Config {
  sources: Source[];
  /** Each goal is a set of categories. */
  goals: Record<string, string[]>;
  thresholds: Thresholds;
}

export const DEFAULT_CONFIG: Config = {
  sources: [],
  goals: {},
  thresholds: { highValue: 0.7, lowCoverage: 0.8, neglectedShare: 0.05, convergedVariance: 0.02 },
};

export async function loadConfig({ configFile, configNamed }: Settings): Promise<Config> {
  if (!configNamed && !existsSync(configFile)) return DEFAULT_CONFIG;
  const { readConfigFile } = await import('./config-file.ts');
  const given = readConfigFile(configFile);
  return { ...given, thresholds: { ...DEFAULT_CONFIG.thresholds, ...given.thresholds } };
}
